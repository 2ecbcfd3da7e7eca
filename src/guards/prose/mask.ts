/** Stands in for each character that is not the writer's own prose. */
const HIDDEN = '\0';

const CODE_OPENS = /(?<!`)`{1,4}(?!`)/g;
const QUOTE_OPENS = /(?<![\p{L}\p{N}\0])["'](?=\S)|[«„]/gu;
const CLOSES: Record<string, RegExp> = {
  '`': /(?<!`)`(?!`)/g,
  '``': /(?<!`)``(?!`)/g,
  '```': /(?<!`)```(?!`)/g,
  '````': /(?<!`)````(?!`)/g,
  '"': /"/g,
  '„': /"/g,
  '«': /»/g,
  // Not the apostrophe in "it's".
  "'": /(?<=\S)'(?![\p{L}\p{N}])/gu,
};

/** Hides code spans, quotations, paths and URLs. The length is kept, so offsets still fit the original. */
export function mask(paragraph: string): string {
  const plain = paragraph.replace(/[‘’ʼ]/g, "'").replace(/[“”]/g, '"').replace(/[‐‑]/g, '-');
  return hideSpans(hideSpans(plain, CODE_OPENS), QUOTE_OPENS).replace(/[^\s—]+/g, hideAddress);
}

function hideSpans(text: string, opens: RegExp): string {
  // Opening marks that are never closed. Searching for their closer again would take quadratic time.
  const unpaired: string[] = [];
  let result = '';
  let done = 0;
  opens.lastIndex = 0;
  for (let open = opens.exec(text); open; open = opens.exec(text)) {
    const closes = CLOSES[open[0]];
    if (!closes || unpaired.includes(open[0])) continue;
    closes.lastIndex = opens.lastIndex;
    if (!closes.test(text)) {
      unpaired.push(open[0]);
      continue;
    }
    result += text.slice(done, open.index) + HIDDEN.repeat(closes.lastIndex - open.index);
    done = opens.lastIndex = closes.lastIndex;
  }
  return result + text.slice(done);
}

/** Hides a path or URL. Trailing punctuation stays, since it may end the sentence. */
function hideAddress(chunk: string): string {
  if (!/[/\\]/.test(chunk)) return chunk;
  const tail = /[.,;:!?]$/.test(chunk) ? chunk.slice(-1) : '';
  return HIDDEN.repeat(chunk.length - tail.length) + tail;
}
