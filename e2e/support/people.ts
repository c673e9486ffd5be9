import type { Lab } from '../../lab/lab';

type Fields = Record<string, unknown>;

const RBAC = 'rbac.authorization.k8s.io';
const READ = ['get', 'list', 'watch'];

/** What a server needs to show a team its cluster. It can change nothing. */
export const SERVER_RULES = [
  { apiGroups: [''], verbs: READ, resources: ['pods', 'pods/log', 'events', 'nodes'] },
  { apiGroups: ['apps', 'batch'], verbs: READ, resources: ['*'] },
  {
    apiGroups: ['authorization.k8s.io'],
    verbs: ['create'],
    resources: ['subjectaccessreviews', 'localsubjectaccessreviews'],
  },
];

export function mayImpersonate(resource: 'users' | 'groups', names: string[]): Fields {
  const resourceNames = names.map((name) => `probedeck:${name}`);
  return { apiGroups: [''], verbs: ['impersonate'], resources: [resource], resourceNames };
}

/** Gives someone who signs in, or a group of theirs, a ClusterRole within a namespace. */
export function grant(binding: string, role: string, name: string, kind: 'User' | 'Group' = 'User'): Fields {
  return {
    apiVersion: `${RBAC}/v1`,
    kind: 'RoleBinding',
    metadata: { name: binding },
    roleRef: { apiGroup: RBAC, kind: 'ClusterRole', name: role },
    subjects: [{ kind, name: `probedeck:${name}` }],
  };
}

/** A service account with these rules, in its own namespace or with "ClusterRole" in all. */
export function account(namespace: string, name: string, kind: 'Role' | 'ClusterRole', rules: Fields[]): Fields[] {
  const [apiVersion, metadata] = [`${RBAC}/v1`, { name }];
  const subjects = [{ kind: 'ServiceAccount', namespace, name }];
  return [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata },
    { apiVersion, kind, metadata, rules },
    { apiVersion, kind: `${kind}Binding`, metadata, roleRef: { apiGroup: RBAC, kind, name }, subjects },
  ];
}

export async function tokenOfAccount(lab: Lab, namespace: string, name: string): Promise<string> {
  return (await lab.kubectl(['create', 'token', '-n', namespace, name])).trim();
}
