import { expect, test } from 'vitest';
import { judgeProse } from '../../src/guards/prose/judge';

const PLAIN = [
  'Status: done. Added the CSV reader and 14 tests. Dates are parsed as UTC.',
  'The test harness starts Postgres, unlocks the account and navigates to the login page.',
  'Unlock the mutex before the callback runs, or the second writer deadlocks.',
  'Navigate to the page, wait for the spinner to go, then read the total.',
  'Switched to robust statistics (median and MAD). The fit is robust to one bad sensor.',
  'The installer needs elevated privileges. We elevate the process once and drop them after.',
  'Names may start with an underscore character. Two underscores mark a private field.',
  'Landscape mode cuts off the footer on tablets. Portrait is fine.',
  'The Kerberos realm comes from the config. Keycloak has one realm per tenant.',
  'Leverage above 5x is rejected. Leveraged positions are marked to market at the end of the day.',
  'At the end of the day, the batch job settles open orders.',
  'Points with high leverage are dropped before the regression.',
  'Delve cannot attach in the container. Run Delve on the host against the core file.',
  'Moved the ticket from Pivotal Tracker. The old Tapestry pages and the Synergy client are untouched.',
  'The floor uses a seamless texture, so the tiles need no blending.',
  'The seed must be truly random; the clock gave two workers the same one.',
  'CPU is 80% utilized during import, and disk utilization stays under 10%.',
  'The user journey test covers sign-up, checkout and refund.',
  'Web vitals are sent on unload. Vital signs are a different table.',
  'It is not a race, it is a missing await in the teardown.',
  'No API changes, no migration, just a rename.',
  'The player moves to the next level when the timer ends.',
  'The parser takes the cursor to the next level of the tree and stops at a leaf.',
  'Overall coverage went from 71% to 78%. The importer is still at 40%.',
  'Perfect hashing would save 2 ms, which does not pay for the build step.',
  'Absolutely positioned children overflow the card in Safari.',
  'Great Britain uses a different postcode pattern; added it.',
  'In summary mode the report prints totals only.',
  'Going forward in history restores the scroll position. Going back does not yet.',
  'VERDICT: DEFECTS\n1. `cli.py:51` crashes on 1e30.\n2. No test covers negative amounts.',
  'VERDICT: PASS\nI ran the check twice and read the diff. Nothing outside the owned files changed.',
  '## Handoff\n- Done: schema, reader.\n- Left: writer.\n- Watch out: the fixture has CRLF endings.',
  'Blocked. The check needs DATABASE_URL and there is none here. I stubbed the connection.',
  'However, the retry hides the first error. Note that the log keeps both. Finally, I removed the sleep.',
  'Replaced "seamless", "cutting-edge" and "world-class" in the landing copy, as asked.',
  "The linter now flags 'delve into', 'tapestry' and 'it's worth noting'.",
  'The issue says:\n> Moreover, a seamless, holistic, groundbreaking flow.\n\nI took that to mean one click.',
  'Renamed seamlessScroll to smoothScroll, EMPOWER_FLAG to ADMIN_FLAG and streamline() to trim().',
  'See docs/seamless/overview.md and https://example.com/holistic?x=pivotal,crucial for the format.',
  'Check output:\n    seamless ... ok\n    holistic ... ok\n    pivotal ... ok',
  '| Case | Result |\n|---|---|\n| empty file | error on line 1 |\n| BOM | stripped |',
  'The key role is read from the token. A critical section guards the cache.',
  'The dynamic import fails under Jest, so the module is loaded by path.',
  'The result is cached for 60 s. The catch block logs and rethrows.',
  'Whether the flag is set or not, the old path is read first.',
  'Enhanced monitoring is off on the replica. The foundation layer has no imports.',
  'Other comprehensive income is now a separate line in the balance sheet.',
  'The streamline plot uses 40 seeds. The pivotal element is chosen by magnitude.',
  'Die Prüfung läuft durch. 测试全部通过。',
];

/** Plain notes may hold a stray hit or two. */
const NEARLY_PLAIN = [
  'Additionally, the cache is cleared on logout. The order is crucial: token first, then cache.',
  'Overall, the change is right. One defect: the limit is not only read late but also never checked.',
  'The lock is crucial here. It is crucial in the reader too, and crucial on shutdown.',
];

const FILLER = [
  'I leveraged the existing parser to deliver a seamless, comprehensive import flow.',
  "Great question! Let's dive in. It's worth noting that the cache is crucial.",
  "This isn't just a refactor, it's a game-changer that paves the way for growth.",
  'Moreover, the tests pass. Furthermore, the code is clean. Ultimately, we are done.',
  "I'm thrilled to report that the module is production-ready and works flawlessly.",
  'The design is a testament to meticulous engineering and attention to detail.',
  "In today's fast-paced world, a robust solution plays a crucial role.",
  'By harnessing the power of streams, we unlock new possibilities and empower developers.',
  'We delved into the intricacies of the scheduler and gained valuable insights.',
  'Perfect! All tests pass with flying colors. Let me know if you need anything else.',
  '- Additionally, added logging\n- Notably, it is blazingly fast\n- Overall, a solid foundation',
  '1. **Moreover**, it scales.\n2. **Importantly**, it is elegant.',
  'The result? A streamlined pipeline that is easier than ever to extend.',
  "Whether you're a newcomer or a maintainer, this innovative API offers peace of mind.",
  'Say goodbye to flaky tests. This groundbreaking runner takes CI to the next level.',
  'The change not only fixes the bug but also elevates the codebase, ensuring a smooth rollout.',
  "It's not about speed. It's about trust. Rest assured, the code is bulletproof.",
  'Certainly! I would be happy to help. I hope this helps.',
  'In conclusion, this transformative work sets the stage for the next piece.',
  'Excellent work! The implementation is exemplary and follows industry best practices.',
  'VERDICT: PASS\nA remarkably thorough, beautifully structured and truly impressive change.',
  'We embarked on an exciting journey, navigating the complexities of the build.',
  'This underscores the importance of a holistic view of the evolving landscape.',
  'Utilizing a plethora of helpers facilitates reuse.',
  'Needless to say, the state-of-the-art cache will stand the test of time.',
  'At its core, the router is more than just a table. It boasts unparalleled speed.',
  'No fuss, no config, just results. Simply put, it works like a charm.',
  '## Handoff\nI left no stone unturned, so you can hit the ground running. Happy coding!',
  "You're absolutely right. That being said, the fix is rock-solid.",
  'When it comes to errors, the robust and scalable handler significantly enhances reliability.',
  'Notes: Furthermore, this showcases our unwavering focus.',
  "The tool doesn't just parse — it revolutionizes parsing, from CSV to XML and everything in between.",
];

test.each(PLAIN)('has no hits: %j', (note) => {
  expect(judgeProse(note, 1)).toEqual({ hits: [], trips: false });
});

test('the plain notes have no hits when read as one', () => {
  expect(judgeProse(PLAIN.join('\n\n'), 1).hits).toEqual([]);
});

test.each(NEARLY_PLAIN)('does not trip: %j', (note) => {
  expect(judgeProse(note, 3).trips).toBe(false);
});

test.each(FILLER)('trips: %j', (note) => {
  expect(judgeProse(note, 3).trips).toBe(true);
});

test.each(FILLER)('is judged the same with curly apostrophes, CRLF or wrapping: %j', (note) => {
  const passes = (text: string): string[] => judgeProse(text, 3).hits.map((hit) => hit.pass);
  expect(passes(note.replaceAll("'", '’'))).toEqual(passes(note));
  expect(passes(note.replaceAll('\n', '\r\n'))).toEqual(passes(note));
  expect(passes(note.replace(/(?<=[a-z,]) /g, '\r\n  '))).toEqual(passes(note));
});
