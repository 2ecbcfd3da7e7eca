/** A step whose words say that no model wrote them. */
export const scripted = (text, step) => ({ ...step, text: `(Scripted model) ${text}` });
