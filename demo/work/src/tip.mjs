export function withTip(cents, percent) {
  return cents + Math.round((cents * percent) / 100);
}
