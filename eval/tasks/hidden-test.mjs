// A hidden test is data: `{ name, file, exported, calls, expected }`. Each of `calls` is a list of arguments for
// that export, and `expected` holds an outcome for each: `{ value }`, or `{ error }` with the error's name.

export const gives = (value) => ({ value });
export const throws = (error) => ({ error });

/** Makes one test of each row, which is `[name, arguments, outcome]`. */
export const testsOf = (file, exported, rows) =>
  rows.map(([name, args, outcome]) => ({
    name: `${exported}: ${name}`,
    file,
    exported,
    calls: [args],
    expected: [outcome],
  }));
