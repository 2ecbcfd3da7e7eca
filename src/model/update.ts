/** `Object.assign` for which the compiler checks the names and the types. */
export function update<T extends object>(target: T, change: Partial<NoInfer<T>>): void {
  Object.assign(target, change);
}
