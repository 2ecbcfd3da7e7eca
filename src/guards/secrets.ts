/** Takes the values of secret-looking variables out of text that is about to be shared. */
export function withoutSecrets(text: string, env: Record<string, string | undefined>): string {
  const isSecret = (name: string, value: string): boolean =>
    /KEY|TOKEN|SECRET|PASSW|CREDENTIAL|_PASS$|_PAT$|_DSN$/i.test(name)
      ? !/^([/~]|\w:\\|\d+$)/.test(value)
      : /^\w+:\/\/[^/@\s]*:[^/@\s]+@/.test(value);
  return Object.entries(env)
    .flatMap(([name, value = '']) => (value.length >= 8 && isSecret(name, value) ? { name, value } : []))
    .sort((a, b) => b.value.length - a.value.length)
    .reduce((clean, { name, value }) => clean.replaceAll(value, () => `[${name}]`), text);
}
