/** Starlark that applies the policy. It holds no text of a user's: that is all in the YAML of `policy()`. */
const FUNCTIONS = `
WORKLOADS = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "ReplicationController", "Rollout", "CloneSet", "DeploymentConfig", "Pod"]
MESH_PROXIES = ["istio-proxy", "linkerd-proxy"]
HANDLERS = ["httpGet", "tcpSocket", "grpc", "exec"]
DEFAULTS = {"initialDelaySeconds": 0, "periodSeconds": 10, "timeoutSeconds": 1, "failureThreshold": 3}

def plain(fragment):
  return yaml.decode(yaml.encode(fragment))
end

def at(value, *keys):
  for key in keys:
    value = value.get(key) if type(value) == "dict" else None
  end
  return value
end

def kind_of(document):
  return document["kind"] if type(document) == "yamlfragment" and "kind" in list(document) else None
end

def handler_of(probe):
  return {key: probe[key] for key in HANDLERS if at(probe, key)}
end

def number(probe, field):
  return probe.get(field) or DEFAULTS[field]
end

def threshold_to_match(startup, liveness, hangs):
  spacing = lambda probe: max(number(probe, "periodSeconds"), number(probe, "timeoutSeconds") if hangs else 0)
  fixed = lambda probe: number(probe, "initialDelaySeconds") + (number(probe, "timeoutSeconds") if hangs else 0)
  allowed = fixed(liveness) + (number(liveness, "failureThreshold") - 1) * spacing(liveness)
  return (allowed - fixed(startup) + spacing(startup) - 1) // spacing(startup) + 1
end

def startup_for(wanted, liveness):
  if not liveness:
    return wanted
  end
  startup = dict(handler_of(wanted) or handler_of(liveness), **wanted)
  if not wanted.get("timeoutSeconds") and number(liveness, "timeoutSeconds") > 1:
    startup["timeoutSeconds"] = liveness["timeoutSeconds"]
  end
  needed = max([threshold_to_match(startup, liveness, hangs) for hangs in [False, True]])
  if needed > number(startup, "failureThreshold"):
    startup["failureThreshold"] = needed
  end
  return startup
end

def tcp(ports):
  return [port for port in ports or [] if port.get("protocol", "TCP") == "TCP"]
end

def declares(container, target):
  return any([target in [port.get("name"), port.get("containerPort")] for port in tcp(container.get("ports"))])
end

def can_run(probe, container, is_sidecar):
  for handler in handler_of(probe).values():
    port = handler.get("port")
    must_declare = type(port) == "string" or (port and is_sidecar)
    return declares(container, port) if must_declare else True
  end
  return False
end

def selects(service, workload, template):
  namespaces = [at(each, "metadata", "namespace") for each in [service, workload]]
  selector = at(service, "spec", "selector") or {}
  labelled = all([at(template, "metadata", "labels", key) == selector[key] for key in selector])
  return selector and labelled and (None in namespaces or namespaces[0] == namespaces[1])
end

def ensure_container(container, targets, is_sidecar, is_alone):
  wanted = plain(policy())["probes"]
  def add(key, probe, spelled_out):
    if not container.get(key) and can_run(probe, container, is_sidecar and spelled_out):
      container[key] = probe
    end
  end
  if "liveness" in wanted:
    add("livenessProbe", wanted["liveness"], True)
  end
  if "startup" in wanted:
    startup = startup_for(wanted["startup"], container.get("livenessProbe"))
    add("startupProbe", startup, handler_of(wanted["startup"]))
  end
  undeclared = is_alone and not container.get("ports")
  own = [target for target in targets if declares(container, target) or (undeclared and type(target) == "int")]
  if "readiness" in wanted and own:
    probed = [handler.get("port") for handler in handler_of(container.get("livenessProbe")).values()]
    port = ([target for target in own if target in probed] + own)[0]
    handler = handler_of(wanted["readiness"]) or {"tcpSocket": {"port": port}}
    add("readinessProbe", dict(handler, **wanted["readiness"]), True)
  end
end

def ensure(document, services):
  workload = plain(document)
  template = workload if workload["kind"] == "Pod" else at(workload, "spec", "template")
  if at(template, "spec", "restartPolicy") in ["Never", "OnFailure"]:
    return document
  end
  selecting = [service for service in services if selects(service, workload, template)]
  ports = [port for service in selecting for port in tcp(at(service, "spec", "ports"))]
  targets = [port.get("targetPort") or port.get("port") for port in ports]
  own = lambda key: [each for each in at(template, "spec", key) or [] if each.get("name") not in MESH_PROXIES]
  for container in own("containers"):
    ensure_container(container, targets, False, len(own("containers")) == 1)
  end
  for container in own("initContainers"):
    if container.get("restartPolicy") == "Always":
      ensure_container(container, targets, True, False)
    end
  end
  return workload
end

def note_service(document, services):
  if kind_of(document) == "Service" and not at(plain(document), "spec", "publishNotReadyAddresses"):
    services.append(plain(document))
  end
  return False
end
`;

/** An overlay sees one document at a time. The list is an argument because ytt freezes globals before overlays run. */
const OVERLAYS = `
#! The first overlay only takes note of the Services, for the second to use.
#@ def overlays(services):
#@overlay/match by=lambda index, left, right: note_service(left, services), expects=0
---
#@overlay/match by=lambda index, left, right: kind_of(left) in WORKLOADS, expects="0+"
#@overlay/replace via=lambda left, right: ensure(left, services)
---
#@ end
--- #@ template.replace(overlays([]))
`;

export const POLICY_PROGRAM = FUNCTIONS.replace(/^(?=.)/gm, '#@ ') + OVERLAYS;
