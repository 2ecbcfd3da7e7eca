import type { ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { Board } from './board/Board';
import { usePushed } from './host';
import { Finish } from './verdict/Finish';
import { Verdict } from './verdict/Verdict';
import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/board.css';
import './styles/forms.css';
import './styles/log.css';
import './styles/tables.css';
import './styles/timeline.css';
import './styles/verdict.css';

function App({ page }: { page: string | undefined }): ReactNode {
  const pushed = usePushed();
  if (!pushed) return null;
  if (page !== 'verdict') return <Board {...pushed} />;
  return pushed.finish ? <Finish screen={pushed.finish} page={pushed} /> : <Verdict {...pushed} />;
}

const root = document.getElementById('root');
if (root) createRoot(root).render(<App page={root.dataset.page} />);
