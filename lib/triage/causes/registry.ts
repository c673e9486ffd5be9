import type { Cause as CauseId, CauseTraits } from '../../model/api/verdict';
import { admission } from './admission';
import { appUnhealthy } from './app-unhealthy';
import { authRequired } from './auth-required';
import { boundToLocalhost } from './bound-to-localhost';
import type { Cause } from './cause';
import { configMissing } from './config-missing';
import { crash } from './crash';
import { dependency } from './dependency';
import { execBroken } from './exec-broken';
import { grpcUnimplemented } from './grpc-unimplemented';
import { hang } from './hang';
import { hookFailed } from './hook-failed';
import { hostRejected } from './host-rejected';
import { imagePull } from './image-pull';
import { initStuck } from './init-stuck';
import { ipv4Only } from './ipv4-only';
import { network } from './network';
import { nodePressure } from './node-pressure';
import { oom } from './oom';
import { redirect } from './redirect';
import { sandbox } from './sandbox';
import { slowStart } from './slow-start';
import { timeout } from './timeout';
import { tlsMismatch } from './tls-mismatch';
import { unknown } from './unknown';
import { unschedulable } from './unschedulable';
import { wrongPath } from './wrong-path';
import { wrongPort } from './wrong-port';
import { wrongProtocol } from './wrong-protocol';

/** Every one is tried. The order only settles a tie between equal evidence, for the cause that is commoner. */
export const CAUSES: readonly Cause[] = [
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

export function traitsOf(id: CauseId): CauseTraits {
  return CAUSES.find((cause) => cause.id === id) ?? unknown;
}
