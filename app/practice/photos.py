"""Photos of work on paper: upright, scaled down, and with nothing of the camera's metadata."""

from hashlib import sha256
from io import BytesIO
from threading import Lock

from PIL import Image, ImageOps, UnidentifiedImageError

from app.practice.desk import Desk
from app.practice.errors import NotFound, Refusal, TooLarge
from app.practice.work import open_to_work
from app.store import photos
from app.store.attempt import Attempt
from app.store.photos import Listed, Photo

MAX_BYTES = 25 * 1024 * 1024
MAX_PIXELS = 60_000_000
MAX_PHOTOS = 6
TOO_MANY_BYTES = "This file is over the limit of 25 MB for a photo."
_TOO_MANY_PIXELS = "This photo is over the limit of 60 megapixels."
_LONGEST_SIDE = 2000
# A photo at the limit takes 240 MB to decode.
_one_at_a_time = Lock()


def add(desk: Desk, id: str, file: bytes) -> None:
    """The same file twice stores one photo."""
    image, jpeg = _tidied(file), BytesIO()
    image.save(jpeg, "JPEG", quality=82)
    photo = Photo(
        learner_id=desk.learner,
        attempt=id,
        id=sha256(file).hexdigest()[:32],
        added_at=desk.now,
        width=image.width,
        height=image.height,
        jpeg=jpeg.getvalue(),
    )
    with desk.db.write() as tx:
        if open_to_work(desk, tx, id) is None:
            raise NotFound("This attempt has been deleted or discarded, so it cannot take a photo.")
        photos.save(tx, photo)
        if len(photos.of_attempt(tx, desk.learner, id)) > MAX_PHOTOS:
            raise TooLarge("An attempt holds 6 photos at most. Remove one to add another.")


def _tidied(file: bytes) -> Image.Image:
    try:
        with _one_at_a_time, Image.open(BytesIO(file), formats=("JPEG", "PNG", "WEBP", "AVIF")) as image:
            if image.width * image.height > MAX_PIXELS:
                raise TooLarge(_TOO_MANY_PIXELS)
            image.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise TooLarge(_TOO_MANY_PIXELS) from None
    except UnidentifiedImageError:
        raise Refusal("This file is not a JPEG, PNG, WebP or AVIF image. Save a HEIC photo as JPEG first.") from None
    except (OSError, SyntaxError, ValueError):
        raise Refusal("This image is damaged or cut short, so it cannot be read.") from None
    # A new image carries no metadata, and puts white behind anything transparent.
    page = Image.new("RGB", upright.size, "white")
    page.paste(upright, mask=upright)
    return page


def remove(desk: Desk, id: str, photo: str) -> None:
    with desk.db.write() as tx:
        photos.remove(tx, desk.learner, id, photo)


def of_attempt(desk: Desk, attempt: Attempt) -> list[Listed]:
    with desk.db.read() as tx:
        return photos.of_attempt(tx, desk.learner, attempt.id)


def jpeg(desk: Desk, attempt: Attempt, photo: str) -> bytes:
    with desk.db.read() as tx:
        found = photos.jpeg(tx, desk.learner, attempt.id, photo)
    if found is None:
        raise NotFound("There is no such photo. It may have been removed.")
    return found
