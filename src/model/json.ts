/** Null for a line that is torn, or that some wrapper script printed among the JSON. */
export function jsonIn<T>(text: string): T | null {
  try {
    return JSON.parse(text) as T;
  } catch {
    return null;
  }
}
