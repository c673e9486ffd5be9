// npm runs this after it makes the tarball.
import { finishPacking } from '../packing';
import { ROOT } from '../paths';

finishPacking(ROOT);
