import { portOf } from '../../../model/probe/probe';
import { pathOf, portsAreKnown } from '../../calls';
import type { Rule } from '../../rule';

export const readinessSidePort: Rule = {
  id: 'readiness-side-port',
  title: 'Readiness probe checks the management port',
  severity: 'info',
  description:
    "The readiness probe calls Spring Boot's actuator on a port that serves no Service traffic. A management port has its own web server and threads.",
  advice: 'Set `management.endpoint.health.probes.add-additional-paths=true`, and call `/readyz` on the main port.',
  hazards: [14],
  check({ container, probes: { readiness }, routes }) {
    const serving = routes.filter(({ metrics }) => !metrics);
    const port =
      readiness && pathOf(readiness)?.startsWith('/actuator/') ? portOf(readiness, container.spec.ports) : null;
    if (!port || !serving[0] || !portsAreKnown(container.spec.ports) || serving.some((route) => route.port === port))
      return null;
    return {
      probe: 'readiness',
      message: `The readiness probe checks port ${port}, so the pod stays in Service ${serving[0].service.name} even when port ${serving[0].port} cannot respond.`,
    };
  },
};
