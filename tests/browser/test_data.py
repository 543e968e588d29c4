from pathlib import Path

from playwright.sync_api import expect

from app.paths import ROOT
from tests.data.history import unzipped

EXPORT = Path(__file__).parents[1] / "data" / "export-1.zip"


def test_a_learner_imports_and_exports_from_settings(page, api, server):
    server.app.state.backups.take_if_due()
    page.goto("/settings")
    expect(page.get_by_text("last backed itself up today")).to_be_visible()
    page.get_by_text("Import an export").click()

    page.get_by_label("Export file").set_input_files({"name": "a.zip", "mimeType": "application/zip", "buffer": b"a"})
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("alert")).to_contain_text("not a Blankboard export")

    page.get_by_label("Export file").set_input_files(EXPORT)
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_text("Added 7 attempts")).to_be_visible()
    page.evaluate((ROOT / "node_modules/axe-core/axe.min.js").read_text("utf-8"))
    assert page.evaluate("axe.run('#data')")["violations"] == []

    # Saving the form must not put back the settings from before the import.
    page.get_by_role("button", name="Save", exact=True).click()
    page.wait_for_url("**/settings?saved=1")
    assert api.get("/settings").json()["daily_minutes"] == 45

    with page.expect_download() as download:
        page.get_by_role("link", name="Export everything").click()
    assert download.value.suggested_filename == "blankboard-export-2026-01-05.zip"
    assert unzipped(download.value.path())["photos/1.jpg"] == unzipped(EXPORT)["photos/1.jpg"]
