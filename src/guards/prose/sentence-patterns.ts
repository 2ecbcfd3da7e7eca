/** A sentence pattern: `lead` ("not only"), followed soon after by `turn` ("but also") if there is one. */
export interface Shape {
  lead: string;
  turn?: string;
  /** The lead must start its sentence. */
  opens?: boolean;
}

const IS_NOT = "{isn't,aren't,wasn't,is not,are not,was not,it's not,that's not,they're not,we're not}";
const IT_IS = "{it's,it is,it was,this is,that's,they're,they are,we're,we are}";

// A plain contrast such as "It is not a race, it is a missing await" is useful, so it is not listed. Nor are
// lists of three, which are common in good notes.
export const SENTENCE_PATTERNS: readonly Shape[] = [
  { lead: `${IS_NOT} {just,merely,simply,only}`, turn: `{{;,.,:} ${IT_IS},but}` },
  { lead: "{doesn't,don't,didn't,does not,do not,did not} {just,merely}", turn: '{;,.} {it,we,they,i}' },
  { lead: 'not {only,merely,just}', turn: 'but {also,it also,even,truly}' },
  { lead: `${IS_NOT} about`, turn: `{;,.,:} ${IT_IS} about` },
  { lead: 'more than {just,merely} {a,an,code}' },
  { lead: '{the,and the} {result,outcome,payoff,catch,secret,verdict,best part,bottom line} ?', opens: true },
  { lead: '{why does this matter,why it matters,what does this mean for you} ?', opens: true },
  { lead: "whether {you're,you are}", turn: 'or', opens: true },
  { lead: 'no {fuss,fluff,hassle,magic,guesswork,surprises}', turn: '{;,.} just' },
  { lead: '{say goodbye to,gone are the days}' },
  { lead: '{take,takes,took,taking}', turn: 'to {the next,a whole new} level {.,!,;}' },
  { lead: 'from', turn: 'and everything in between' },
  { lead: '{easier,faster,better,cleaner,stronger} than ever' },
  { lead: '; {ensuring,delivering,providing} {a smooth,a better,optimal,maximum,long-term,lasting}' },
  { lead: '; {highlighting,demonstrating,reflecting,reinforcing} {the importance,the power,our commitment}' },
];
