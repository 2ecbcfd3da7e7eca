/** Parses JSON. Returns null if the text is not JSON, such as a half-written line or a wrapper's output. */
export function jsonIn<T>(text: string): T | null {
  try {
    return JSON.parse(text) as T;
  } catch {
    return null;
  }
}
