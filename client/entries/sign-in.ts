/** A device token's QR code holds it in the fragment, which no server or log sees. It leaves the history here. */
const token = /^#token=([\d-]+)$/.exec(location.hash)?.[1];
const field = document.querySelector<HTMLInputElement>('[name=password]');

if (token && field) {
  history.replaceState(null, '', location.pathname);
  field.value = token;
  field.form?.querySelector<HTMLElement>('[type=submit]')?.focus();
}
