apiVersion: v2
name: probedeck
description: Audit and tune Kubernetes probes, live
type: application
version: 0.1.0
appVersion: 0.1.0
