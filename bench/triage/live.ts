import { setTimeout } from 'node:timers/promises';
import { judge, subjectOf, type Judgement, type Label, type Triage } from '../../e2e/accuracy/judge';
import { apply, breakServer, triageOf, type ServerCase } from '../../e2e/accuracy/real-servers';
import type { Lab } from '../../lab/lab';
import { CASES } from '../../e2e/support/cures';
import type { Probedeck } from '../../e2e/support/probedeck';
import { isInProgress, type Change } from '../../lib/model/api/change';
import type { Action } from '../../lib/model/api/verdict';
import type { Result } from './report';

const LOOK_EVERY_MS = 2000;
/** From a case's first verdict to the one that is judged: about as long as a person takes to get to the screen. */
const SETTLE_MS = 60_000;
const MAX_WAIT_MS = { calm: 3 * 60_000, sick: 8 * 60_000, outcome: 12 * 60_000 };

/** The verdict counts at one moment. A wrong `confirmed` or a useless button counts whenever it is shown. */
async function watch(probedeck: Probedeck, namespace: string, label: Label): Promise<[Judgement, Triage]> {
  let [wronglyConfirmed, uselessButton] = [false, false];
  let until = Date.now() + MAX_WAIT_MS[label.causes.length > 0 ? 'sick' : 'calm'];
  for (; ; await setTimeout(LOOK_EVERY_MS)) {
    const triage = await triageOf(probedeck, namespace);
    const judgement = judge(label, triage);
    wronglyConfirmed ||= judgement.wronglyConfirmed;
    uselessButton ||= judgement.uselessButton;
    const subject = subjectOf(label, triage);
    if (subject) until = Math.min(until, Date.now() + SETTLE_MS);
    if (Date.now() >= until || (subject && label.causes.length === 0))
      return [{ ...judgement, wronglyConfirmed, uselessButton }, triage];
  }
}

async function outcomeOf(probedeck: Probedeck, action: Action): Promise<string> {
  let change = await apply(probedeck, action);
  for (const until = Date.now() + MAX_WAIT_MS.outcome; isInProgress(change) && Date.now() < until;) {
    if (change.unblock) await probedeck.api(`changes/${change.id}/unblock`, { key: change.unblock.key, confirm: true });
    await setTimeout(LOOK_EVERY_MS);
    change = (await probedeck.api<Change>(`changes/${change.id}`)).body;
  }
  return change.detail?.includes('only delayed') ? 'delayed' : change.state;
}

/** Every button that is offered is pressed, and is useless unless the trouble ends. */
async function judgeServer(lab: Lab, probedeck: Probedeck, server: ServerCase): Promise<Result> {
  await breakServer(lab, probedeck, server);
  const [judgement, triage] = await watch(probedeck, server.name, server);
  const action = subjectOf(server, triage)?.verdict?.actions[0];
  const outcome = action && (await outcomeOf(probedeck, action));
  console.warn(`${server.name}: ${[judgement.said, outcome].filter(Boolean).join(', ')}`);
  const wanted = server.click === 'delays' ? ['delayed'] : ['cured', 'worked-around'];
  return {
    ...judgement,
    name: server.name,
    label: server,
    outcome,
    right: judgement.right && (server.click !== 'probes' || outcome === 'cured'),
    uselessButton: judgement.uselessButton || (outcome !== undefined && !wanted.includes(outcome)),
  };
}

/** All at once, as in a cluster that has several things wrong. */
export function judgeServers(lab: Lab, probedeck: Probedeck, servers: ServerCase[]): Promise<Result[]> {
  return Promise.all(servers.map((server) => judgeServer(lab, probedeck, server)));
}

/** The cures benchmark presses their buttons. */
export async function judgeScenarios(lab: Lab, probedeck: Probedeck): Promise<Result[]> {
  await lab.applyScenarios();
  return Promise.all(
    CASES.map(async ({ workload, container = 'app', cause, raise }) => {
      const label = { workload, container, causes: [cause], remedy: !raise };
      return { name: workload, label, ...(await watch(probedeck, 'shop', label))[0] };
    }),
  );
}
