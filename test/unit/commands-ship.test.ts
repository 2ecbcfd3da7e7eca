import { expect, test } from 'vitest';
import type { CommandRules } from '../../src/guards/commands/call';
import { commandLines, guardWith } from '../support/commands';

const SCRIPTS: Record<string, string> = {
  build: 'tsc -p .',
  test: 'vitest run',
  release: 'npm run build && npm publish',
  out: 'run-s build release',
  deploy: 'node scripts/send.js',
  postversion: 'git push --follow-tags',
};
const { kindOf } = guardWith(SCRIPTS);
const both: Partial<CommandRules> = { approvals: ['ship-approved', 'destructive-approved'] };

const SHIP = commandLines`
  git push
  git push -u origin feature/x
  git subtree push --prefix dist origin gh-pages
  gh pr create --fill
  gh -R acme/app pr merge 12 --squash
  gh release create v1.0.0
  gh api repos/acme/app/pulls -f title=x
  glab mr create
  npm publish --access public
  pnpm -r publish
  pnpm --filter web publish
  yarn npm publish
  yarn workspace web publish
  bun publish
  cargo +nightly publish
  twine upload dist/*
  poetry publish --build
  uv publish
  gem push app.gem
  docker push acme/app:1
  docker buildx build --push -t acme/app .
  vsce publish minor
  mvn clean deploy -DskipTests
  ./gradlew :lib:publishToSonatype
  dotnet nuget push app.nupkg
  kubectl -n prod apply -f k8s/
  kubectl apply -f x.yaml --dry-run=none
  helm upgrade --install app ./chart
  terraform -chdir=infra apply -auto-approve
  pulumi up --yes
  vercel
  vercel --prod
  netlify deploy --prod
  flyctl deploy
  firebase deploy --only hosting
  wrangler pages deploy dist
  heroku container:release web
  sls deploy --stage prod
  aws --profile prod s3 sync dist s3://site
  aws lambda update-function-code --function-name f
  gcloud run deploy api --source .
  az webapp up --name app
  rsync -az dist/ me@web.example:/srv/app
  make build deploy
  just publish
  ./scripts/deploy.sh prod
  bash scripts/release.sh
  npm run release
  yarn release
  npm run out
  npm run deploy
  npm run deploy:prod
  npm version patch
  npm test && git push
  false || git push
  (cd app; git push) &
  echo "$(git push)"
  cat <(git push)
  ship() { git push; }; ship
  for r in a b; do git push $r; done
  if true; then git push; fi
  CI=1 git push
  env -u X A=1 git push
  sudo -u ci git push
  time git push
  nohup git push &
  timeout -k 5 30 git push
  command git push
  exec git push
  echo origin | xargs -n1 git push
  npx -y vercel@latest --prod
  npx @vscode/vsce publish
  pnpm dlx wrangler deploy
  pnpm wrangler deploy
  bunx netlify-cli deploy
  uv run --with twine twine upload dist/*
  python3 -m twine upload dist/*
  /usr/bin/git push
  git.exe push
  npm.cmd publish
  "C:\Program Files\Git\bin\git.exe" push
  git -C app -c user.name=x push
  sh -c 'git push'
  bash -euo pipefail -lc "npm test && git push"
  eval "git push"
  bash <<'END'⏎git push⏎END
  cat <<END | sh⏎git push⏎END
  cat <<END⏎$(git push)⏎END
  echo 'git push' | bash
  "git" pu'sh'
  git \⏎  push
  cmd="git push"; $cmd
  git push; echo "unclosed
  echo (a) && git push
  ls;; git push
`;

test.each(SHIP)('refuses until shipping is approved: %s', (command) => {
  expect(kindOf(command, { approvals: ['destructive-approved'], isolated: true })).toBe('ship');
  expect(kindOf(command, { approvals: ['ship-approved'] })).toBeNull();
});
test.each(['-f', '--force-with-lease=main', 'origin +main', 'origin :old', '--delete origin old'])(
  'refuses until both are approved: git push %s',
  (rest) => {
    expect(kindOf(`git push ${rest}`, { approvals: ['ship-approved'] })).toBe('destructive');
    expect(kindOf(`git push ${rest}`, { approvals: ['destructive-approved'] })).toBe('ship');
    expect(kindOf(`git push ${rest}`, both)).toBeNull();
  },
);
