/** Calls to the service, under the page's own login. */

export class ApiError extends Error {
  constructor(message, status = 0) {
    super(message);
    this.status = status;
  }

  /** Whether the same call may succeed later. */
  get passing() {
    return this.status === 0 || this.status === 429 || this.status >= 500;
  }
}

/** As `fetch`, with a failure that a person can read. */
export async function reach(address, options) {
  try {
    return await fetch(address, options);
  } catch {
    throw new ApiError("The server cannot be reached. Check your connection.");
  }
}

async function call(path, query, options) {
  const address = new URL(path, location.href);
  for (const [name, value] of Object.entries(query)) if (value !== null) address.searchParams.set(name, value);
  const response = await reach(address, options);
  const body = await response.json().catch(() => null);
  if (response.ok && body) return body;
  const detail = body?.errors?.[0].detail ?? "The server gave no proper answer.";
  throw new ApiError(detail, response.ok ? 0 : response.status);
}

export const get = (path, query = {}) => call(path, query);

export function post(path, body, query = {}) {
  const token = document.querySelector("[name=csrfmiddlewaretoken]").value;
  const headers = { "Content-Type": "application/json", "X-CSRFToken": token };
  return call(path, query, { method: "POST", headers, body: JSON.stringify(body) });
}
