/** Breaks Markdown links in a notification, where `[text](command:…)` in a file name could run a command. */
export function asText(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

/** Escapes `$(name)`, which a picker would turn into an icon. */
export const asLabel = (text: string): string => text.replaceAll('$(', '\\$(');
