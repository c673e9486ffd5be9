import { listAt, stringAt } from '../../../../model/collections/json';
import { excerptsAt } from '../../render/owners/owner-parts';
import { editsInPlace } from '../edits-in-place';
import type { Candidate } from '../markers';
import type { Proposal, Search } from '../search';
import { isAbout } from './values-keys';

/** An Argo CD Application's `parameters` override all its values. Each value is a string. */
export async function* parameterProposals(search: Search): AsyncGenerator<Proposal> {
  const { rendering, section } = search.goal;
  const { owner } = rendering.target;
  if (owner?.kind !== 'Application') return;
  const candidatesIn = (parameters: unknown): Candidate[] =>
    listAt(parameters, []).flatMap((parameter, index) => {
      const isSwitch = /^(?:true|false)$/.test(stringAt(parameter, ['value']) ?? '');
      return isAbout(section, [stringAt(parameter, ['name']) ?? '']) && !isSwitch
        ? { path: [index, 'value'], like: '' }
        : [];
    });
  for await (const proposal of editsInPlace(
    search,
    excerptsAt(owner, ['helm', 'parameters']).reverse(),
    candidatesIn,
  )) {
    if (proposal.some(({ writes }) => writes.some(({ value }) => (value ?? null) === null))) continue;
    yield proposal.map(({ excerpt, writes }) => ({
      excerpt,
      writes: writes.map(({ path, value }) => ({ path, value: String(value) })),
    }));
  }
}
