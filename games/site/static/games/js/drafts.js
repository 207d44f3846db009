/**
 * Keeps the editor's unsaved text in the browser, so that it outlasts a reload, a closed tab and the end of a login.
 *
 * Each tab has a draft of its own, and the latest is also kept for new tabs. Both are enciphered with the user's key.
 * A browser has no cipher for a site without HTTPS, and there a draft is plain and goes with its tab.
 */
import { pageData } from "./dom.js";

const { owner, key: keyInHex } = pageData("draft-keys");
const PREFIX = "draft ";
const cipher = crypto.subtle;
const key = cipher?.importKey("raw", Uint8Array.from(keyInHex.match(/../g), (pair) => parseInt(pair, 16)), "AES-GCM", false, ["encrypt", "decrypt"]);

const asText = (bytes) => btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
const asBytes = (text) => Uint8Array.from(atob(text), (character) => character.charCodeAt(0));

async function sealed(fields) {
  if (!cipher) return { fields };
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const data = await cipher.encrypt({ name: "AES-GCM", iv }, await key, new TextEncoder().encode(JSON.stringify(fields)));
  return { iv: asText(iv), data: asText(data) };
}

async function opened({ fields, iv, data }) {
  return fields ?? JSON.parse(new TextDecoder().decode(await cipher.decrypt({ name: "AES-GCM", iv: asBytes(iv) }, await key, asBytes(data))));
}

const stores = () => (cipher ? [sessionStorage, localStorage] : [sessionStorage]);

/** By its stamp, since another tab may have put a different draft under the same name. */
function forget(stamp) {
  for (const store of stores()) {
    for (const name of Object.keys(store).filter((each) => each.startsWith(PREFIX))) {
      if (JSON.parse(store.getItem(name)).stamp === stamp) store.removeItem(name);
    }
  }
}

/** `notice` tells of a draft that has been put back, and has a button to discard it. */
export async function keepDraft(box, notice, whenReplaced) {
  const { form } = box;
  const { name: nameBox, draft: stamp } = form.elements;
  const name = `${PREFIX}${owner} ${form.dataset.page}`;
  // After a refusal, even the text that the page came with is not saved.
  const isUnsaved = () => "unsaved" in form.dataset || box.value !== box.defaultValue;
  let [isSafe, isTouched, isSending] = [true, false, false];
  let kept;

  async function keep() {
    const own = `${crypto.getRandomValues(new Uint32Array(1))[0]}`;
    [stamp.value, isSafe, isTouched, isSending] = [own, false, true, false];
    try {
      if (!isUnsaved()) return forget(kept);
      const draft = JSON.stringify({ stamp: own, ...(await sealed({ script: box.value, name: nameBox.value })) });
      if (stamp.value !== own) return;
      for (const store of stores()) store.setItem(name, draft);
      [kept, isSafe] = [own, Boolean(cipher)];
    } catch {
      // The storage is full or turned off, so leaving the page is asked about instead.
    }
  }

  async function putBack() {
    const draft = JSON.parse(stores().map((store) => store.getItem(name)).find(Boolean) ?? null);
    const fields = draft && (await opened(draft));
    if (!fields || isTouched) return;
    if (fields.script === box.defaultValue) return forget(draft.stamp);
    [box.value, notice.hidden] = [fields.script, false];
    stamp.value = kept = draft.stamp;
    nameBox.value ||= fields.name;
    whenReplaced();
  }

  box.addEventListener("input", keep);
  nameBox.addEventListener("input", keep);
  form.addEventListener("submit", () => (isSending = true));
  addEventListener("beforeunload", (event) => isUnsaved() && !isSafe && !isSending && event.preventDefault());
  notice.querySelector("button").addEventListener("click", () => {
    [box.value, notice.hidden] = [box.defaultValue, true];
    keep();
    whenReplaced();
    box.focus();
  });

  try {
    forget(document.cookie.match(/\bsaved_draft=(\d+)/)?.[1]);
    await ("unsaved" in form.dataset ? keep() : putBack());
  } catch {
    // There is no storage, or the server's secret has been changed since the draft was made.
  }
}
