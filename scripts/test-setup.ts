import { aroundEach } from 'vitest';
import { runningTest } from './test-cleanup';

aroundEach((runTest, context) => runningTest.run(context, runTest));
