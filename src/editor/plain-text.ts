/** A notification turns `[text](command:…)` into a link that runs a command, and file names are anybody's text. */
export function asText(message: string): string {
  return message.replaceAll('](', ']\u200b(');
}

/** A picker turns `$(name)` into an icon. */
export const asLabel = (text: string): string => text.replaceAll('$(', '\\$(');
