import stripJsonComments from 'strip-json-comments';
import { type Config, configSchema } from '../model/config';
import { CONFIG, type Problem } from '../model/job';
import { messageOf } from '../model/refusal';

/** The settings whose value is chosen from a list. */
const CHOICES = ['ownership', 'review', 'fallbackModels'];

function withChoicesInLowerCase(key: string, value: unknown): unknown {
  const lower = (each: unknown): unknown => (typeof each === 'string' ? each.toLowerCase() : each);
  if (!CHOICES.includes(key)) return value;
  return Array.isArray(value) ? value.map(lower) : lower(value);
}

/** Parses the settings file. If it is invalid, returns the defaults and an error that blocks all starts. */
export function readConfig(text: string | undefined): { config: Config; problems: Problem[] } {
  const refused = (line: number, message: string): ReturnType<typeof readConfig> => ({
    config: configSchema.parse({}),
    problems: [{ severity: 'error', code: 'config', file: CONFIG, line, message, pieces: [] }],
  });
  let json: unknown;
  try {
    json = JSON.parse(
      stripJsonComments(text ?? '', { trailingCommas: true }).trim() || '{}',
      withChoicesInLowerCase,
    );
  } catch (error) {
    return refused(1, `This is not valid JSON (${messageOf(error)}). Correct it, or delete the file.`);
  }
  const { data, error } = configSchema.safeParse(json);
  if (data) return { config: data, problems: [] };
  const [issue] = error.issues;
  const unknown = issue?.code === 'unrecognized_keys' ? issue.keys[0] : undefined;
  const key = unknown ?? issue?.path.join('.') ?? '';
  const line = Math.max(
    1,
    (text ?? '').split('\n').findIndex((row) => row.includes(`"${String(issue?.path[0] ?? key)}"`)) + 1,
  );
  const known = Object.keys(configSchema.shape).filter((name) => name !== '$schema');
  if (unknown) return refused(line, `"${key}" is not a setting. The settings are ${known.join(', ')}.`);
  const allowed =
    issue?.code === 'invalid_value'
      ? ` Use ${issue.values.map((value) => JSON.stringify(value)).join(' or ')}.`
      : '';
  return refused(
    line,
    key ? `"${key}" cannot have this value.${allowed}` : 'The settings must be one JSON object.',
  );
}
