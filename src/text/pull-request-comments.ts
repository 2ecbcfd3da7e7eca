// Reads GitHub's answer on a pull request's comments, and words the open ones as a goal.
import { truncate } from '../guards/truncate';
import { fileAndLine } from '../model/display/format';
import { jsonIn } from '../model/json';

interface Comment {
  author: { login: string; __typename: string } | null;
  body: string;
}

interface PullRequestNode {
  url: string;
  comments: { nodes: (Comment & { isMinimized: boolean })[] };
  latestReviews: { nodes: (Comment & { state: string })[] };
  reviewThreads: {
    nodes: { isResolved: boolean; path: string; line: number | null; comments: { nodes: Comment[] } }[];
  };
}

export interface OpenComments {
  url: string;
  /** A thread is one comment, with its replies. */
  comments: string[];
}

/** GitHub does not show an HTML comment, so nobody has seen what it says. */
const visible = (body: string): string => body.replace(/<!--.*?(-->|$)/gs, '').trim();

const said = ({ author, body }: Comment): string => `${author?.login ?? 'somebody'}: ${visible(body)}`;

/** Null if there is no open pull request. Bots' reports on the whole of it, such as coverage, are left out. */
export function readPullRequest(json: string): OpenComments | null {
  const answer = jsonIn<{ data?: { repository?: { pullRequests: { nodes: PullRequestNode[] } } } }>(json);
  const [found] = answer?.data?.repository?.pullRequests.nodes ?? [];
  if (!found) return null;
  const threads = found.reviewThreads.nodes
    .filter(({ isResolved }) => !isResolved)
    .map(({ path, line, comments }) => `${fileAndLine(path, line)}\n${comments.nodes.map(said).join('\n')}`);
  const general = [
    ...found.latestReviews.nodes.filter(({ state }) => state !== 'DISMISSED'),
    ...found.comments.nodes.filter(({ isMinimized }) => !isMinimized),
  ].filter(({ author, body }) => author?.__typename !== 'Bot' && visible(body));
  return { url: found.url, comments: [...threads, ...general.map(said)] };
}

export function commentsAsGoal({ url, comments }: OpenComments, most: number): string {
  const each = (most - 500) / comments.length - 60;
  const items = comments.map(
    (text, index) => `${index + 1}. ${truncate(text.replace(/\r?\n/g, '\n   '), each)}`,
  );
  return truncate(`Address the open comments on ${url}\n\n${items.join('\n')}`, most - 100);
}
