import type { Cause, CauseTraits } from '../../model/api/verdict';
import { admission } from './pod/admission';
import { appUnhealthy } from './app/app-unhealthy';
import { authRequired } from './probe/auth-required';
import { boundToLocalhost } from './app/bound-to-localhost';
import type { CauseMatcher } from './cause';
import { configMissing } from './pod/config-missing';
import { crash } from './app/crash';
import { dependency } from './app/dependency';
import { execBroken } from './probe/exec-broken';
import { grpcUnimplemented } from './probe/grpc-unimplemented';
import { hang } from './app/hang';
import { hookFailed } from './pod/hook-failed';
import { hostRejected } from './probe/host-rejected';
import { imagePull } from './pod/image-pull';
import { initStuck } from './pod/init-stuck';
import { ipv4Only } from './app/ipv4-only';
import { network } from './pod/network';
import { nodePressure } from './pod/node-pressure';
import { oom } from './app/oom';
import { redirect } from './probe/redirect';
import { sandbox } from './pod/sandbox';
import { slowStart } from './probe/slow-start';
import { timeout } from './probe/timeout';
import { tlsMismatch } from './probe/tls-mismatch';
import { unknown } from './unknown';
import { unschedulable } from './pod/unschedulable';
import { wrongPath } from './probe/wrong-path';
import { wrongPort } from './probe/wrong-port';
import { wrongProtocol } from './probe/wrong-protocol';

/** Every one is tried. The order only settles a tie between equal evidence, for the cause that is commoner. */
export const CAUSES: readonly CauseMatcher[] = [
  oom,
  imagePull,
  configMissing,
  unschedulable,
  admission,
  initStuck,
  hookFailed,
  sandbox,
  appUnhealthy,
  hang,
  timeout,
  slowStart,
  crash,
  dependency,
  nodePressure,
  network,
  wrongPath,
  authRequired,
  hostRejected,
  tlsMismatch,
  wrongPort,
  wrongProtocol,
  redirect,
  boundToLocalhost,
  ipv4Only,
  execBroken,
  grpcUnimplemented,
];

export function traitsOf(id: Cause): CauseTraits {
  return CAUSES.find((cause) => cause.id === id) ?? unknown;
}
