// `node scripts/bootstrap.mjs NAME [ARG...]` runs scripts/commands/NAME.ts, installing the packages first if needed.
// It is JavaScript because on a fresh clone nothing can run TypeScript yet.
import { fileURLToPath } from 'node:url';
import { installPackages, packagesAreCurrent } from './packages.mjs';

const root = fileURLToPath(new URL('..', import.meta.url));
const [command] = process.argv.splice(2, 1);

if (!packagesAreCurrent(root)) {
  console.log('Installing the npm packages into node_modules.');
  if (!installPackages(root)) {
    console.error('The npm packages could not be installed. See the npm output above.');
    process.exit(2);
  }
}

// In this process, so that signals reach the command directly.
const { register } = await import('tsx/esm/api');
register();
await import(`./commands/${command}.ts`);
