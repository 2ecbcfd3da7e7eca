/** Weakest first. Failed work climbs this ladder, one rung per attempt. */
export const MODELS = ['haiku', 'sonnet', 'opus'] as const;
export type Model = (typeof MODELS)[number];

export const EFFORTS = ['low', 'medium', 'high', 'xhigh', 'max'] as const;
export type Effort = (typeof EFFORTS)[number];

/** "Opus 5.5" and "claude-opus-5-6" are both opus. Null when the text names no model, or several. */
export function modelNamed(text: string): Model | null {
  const words = text.toLowerCase().split(/[^a-z]+/);
  const [model, second] = MODELS.filter((name) => words.includes(name));
  return model && !second ? model : null;
}

export function modelAbove(model: Model): Model | null {
  return MODELS[MODELS.indexOf(model) + 1] ?? null;
}

export function isWeaker(model: Model, than: Model): boolean {
  return MODELS.indexOf(model) < MODELS.indexOf(than);
}
