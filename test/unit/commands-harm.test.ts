import { expect, test } from 'vitest';
import type { CommandRules } from '../../src/guards/commands/call';
import { commandLines, guardWith } from '../support/commands';

const SCRIPTS: Record<string, string> = {
  stop: 'pkill -f server',
};
const { kindOf } = guardWith(SCRIPTS);
const both: Partial<CommandRules> = { approvals: ['ship-approved', 'destructive-approved'] };

const DESTRUCTIVE = commandLines`
  psql -h db -c 'DROP DATABASE app'
  psql app <<SQL⏎begin;⏎truncate users;⏎SQL
  echo 'drop table users;' | mysql app
  mysql --execute="DELETE FROM users"
  sqlite3 app.db 'drop table notes'
  docker compose exec -T db psql -U app -c 'drop schema public cascade'
  dropdb app
  mongosh app --eval 'db.dropDatabase()'
  redis-cli -n 0 FLUSHALL
  npx prisma migrate reset --force
  bundle exec rails db:drop
  python manage.py flush
  php artisan migrate:fresh
  npm run db:reset
  terraform destroy
  pulumi destroy
  kubectl delete ns staging
  helm uninstall app
  aws s3 rm s3://site --recursive
  aws --region eu-west-1 rds delete-db-instance --db-instance-identifier a
  gcloud compute instances delete vm
  az group delete -n app
  gh repo delete acme/app
  docker system prune -af
  docker compose down -v
  rm -rf /
  sudo rm -fr /*
  rm -rf ~
  rm -r -f "$HOME/"
  rm -rf .
  rm -rf ./*
  rm -rf ..
  rm -rf "$(pwd)"
  rm -rf .git
  cd ~ && rm -rf *
  (cd dist); rm -rf *
  find . -type f -delete
  dd if=image of=/dev/sda
`;

const KILL = commandLines`
  pkill node
  pkill -HUP -f server
  killall -9 node
  taskkill /F /IM node.exe
  taskkill //IM node.exe
  kill $(pgrep -f vite)
  kill -9 $(lsof -ti:3000)
  ps aux | grep vite | awk '{print $2}' | xargs kill -9
  lsof -t -i:3000 | xargs -r kill
  pgrep node | xargs -I{} sh -c 'kill {}'
  pids=$(pidof node); kill $pids
  for p in $(pgrep node); do kill "$p"; done
  pgrep node | while read p; do kill $p; done
  while read p; do kill $p; done < <(pgrep node)
  kill -1
  kill -9 -1
  fuser -k 3000/tcp
  npx kill-port 3000
  trap 'pkill node' EXIT
  powershell -Command "Get-Process node | Stop-Process"
  docker kill $(docker ps -q)
  tmux kill-server
  npm stop
`;

const IN_A_SHARED_CHECKOUT = commandLines`
  git reset --hard
  git reset --soft HEAD~1
  git reset HEAD~1
  git reset
  git clean -fdx
  git checkout .
  git checkout -- src/theirs.ts
  git checkout HEAD -- src/mine/a.ts README.md
  git restore .
  git restore --staged :/
  git diff --name-only | xargs git restore src/mine/a.ts
  cd lib && git restore src/mine/a.ts
  git checkout main
  git checkout -
  git checkout -b feature
  git switch main
  git rebase main
  git pull --rebase
  git commit --amend --no-edit
  git merge --abort
  git bisect start
  git rm -rf .
  gh pr checkout 12
`;

const IN_ANY_CHECKOUT = commandLines`
  git stash
  git stash push -m list
  git stash pop
  git stash -u && npm test
  git branch -D feature
  git branch -f main HEAD
  git tag -d v1
  git worktree remove ../other
  git worktree prune
  git update-ref -d refs/heads/main
  git reflog expire --expire=now --all
  git gc --prune=now
  git filter-branch --tree-filter true
  git -C ../other reset --hard
`;

const BRIGADE = commandLines`
  brigade grant 02 src/a.ts
  brigade --yes accept 02
  brigade approve ship
  brigade answer 02 yes
  brigade undo 01
  brigade trust
  npx brigade run
  brigade start 03
  brigade stop
  brigade hooks remove
`;

test.each(DESTRUCTIVE)('refuses until destruction is approved: %s', (command) => {
  expect(kindOf(command)).toBe('destructive');
  expect(kindOf(command, { approvals: ['ship-approved'], isolated: true })).toBe('destructive');
  expect(kindOf(command, { approvals: ['destructive-approved'] })).toBeNull();
});
test.each(KILL)('refuses killing by name: %s', (command) => expect(kindOf(command, both)).toBe('kill'));
test.each(IN_A_SHARED_CHECKOUT)('refuses only in a shared checkout: %s', (command) => {
  expect(kindOf(command, both)).toBe('git');
  expect(kindOf(command, { isolated: true })).toBeNull();
});
test.each(IN_ANY_CHECKOUT)('refuses in a worktree too: %s', (command) => {
  expect(kindOf(command, both)).toBe('git');
  expect(kindOf(command, { ...both, isolated: true })).toBe('git');
});
test.each(BRIGADE)("refuses a person's verb: %s", (command) => expect(kindOf(command, both)).toBe('brigade'));
