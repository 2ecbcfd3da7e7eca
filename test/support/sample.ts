// CI plays part of the slow tables, to stay within its time. `BRIGADE_TABLES=all` plays every row.

/** How far apart the rows are that are played. */
export const stride = (usual) => (process.env.BRIGADE_TABLES === 'all' ? 1 : usual);

export const sample = (rows, every = 3) => rows.filter((_, index) => index % stride(every) === 0);
