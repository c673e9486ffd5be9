/** The fields of package.json, and of a lockfile's entries, that matter here. */
export interface Manifest {
  name?: string;
  version: string;
  license?: string;
  dependencies?: Record<string, string>;
  bundleDependencies?: string[];
}

export interface Lockfile {
  packages: Record<string, Manifest & { dev?: boolean; optional?: boolean; devOptional?: boolean }>;
}

/** Left out of the bundle, and installed by npm: a native addon finds its binary beside its own files. */
export const EXTERNAL_PACKAGES = ['@photostructure/sqlite'];

/** A package with no code. Its node_modules names the packages whose code is in `dist`, for `npm audit` to read. */
export const PACKAGE_LIST = 'probedeck-bundled';

function anyVersionOf(names: string[]): Record<string, string> {
  return Object.fromEntries(names.map((name) => [name, '*']));
}

/** The package.json of each folder in the package list, by its path there. The paths are the lockfile's. */
export function packageListOf(own: Manifest, { packages }: Lockfile): Map<string, Manifest> {
  const bundled = Object.keys(own.dependencies ?? {}).filter((name) => !EXTERNAL_PACKAGES.includes(name));
  const list = new Map<string, Manifest>();
  for (const [path, { name, version, license, dependencies = {}, ...flags }] of Object.entries(packages)) {
    // The optional ones are Next's compiler and image optimiser, which are not in `dist`.
    if (flags.dev || flags.optional || flags.devOptional) continue;
    list.set(path, {
      name: name ?? path.split('node_modules/').at(-1),
      version,
      license,
      // Not the declared ranges: npm would call an overridden version invalid.
      dependencies: anyVersionOf(Object.keys(dependencies)),
    });
  }
  return list.set('', { name: PACKAGE_LIST, version: own.version, dependencies: anyVersionOf(bundled) });
}

/** The tarball's package.json. With the checkout's, npm would download every bundled package a second time. */
export function packedManifestOf(own: Manifest): Manifest {
  const external = Object.entries(own.dependencies ?? {}).filter(([name]) => EXTERNAL_PACKAGES.includes(name));
  return {
    ...own,
    dependencies: { ...Object.fromEntries(external), [PACKAGE_LIST]: own.version },
    bundleDependencies: [PACKAGE_LIST],
  };
}
