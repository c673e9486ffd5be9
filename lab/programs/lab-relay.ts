import { startRelay } from '../relay';

const [from, to] = process.argv.slice(2);
if (!from || !to) throw new Error('usage: lab-relay FROM TO, each a port on 127.0.0.1 or a Unix socket');
void startRelay(from, to);
