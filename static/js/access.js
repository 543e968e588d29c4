// The small helps on the sign-in pages and in Settings.

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-copies]")) {
    target.previousElementSibling.select();
    // `navigator.clipboard` does not exist on plain HTTP.
    if (document.execCommand("copy")) target.textContent = "Copied";
  } else if (target.matches("[data-shows-password]")) {
    target.form.elements.password.type = target.checked ? "text" : "password";
  } else if (target.matches("[data-closes]")) {
    window.close();
  }
});

// A box that takes the focus is scrolled to, but the code or the words beside it may not be.
document.addEventListener("focusin", ({ target }) => target.closest(".handover")?.scrollIntoView({ block: "nearest" }));
