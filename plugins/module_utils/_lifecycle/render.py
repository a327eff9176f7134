"""The operation `render`: a role's objects go into a folder, and the cluster is only read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path

from .._core.errors import InputError
from .._core.objects import CONFIG_MAP, NAMESPACE, Object, Ref, dig
from .._core.run import USER_WORKLOAD
from .._kube import home, limits, namespaces, record
from .._kube.applier import Outcome
from .._kube.collector import ManifestCollector
from . import argo_cd, overview, own_file, rendering, report
from .lifecycle import Lifecycle
from .render_folder import ArgoFiles, RenderFolder, explained, rights_path


def render(
    lifecycle: Lifecycle, folder: RenderFolder, own_files: Mapping[str, str], source: Mapping[str, str]
) -> Object:
    """`own_files` has the user's file for a shared ConfigMap, by that one's name. `source` is for Argo CD."""
    role = lifecycle.feature.role
    has_dashboard = folder.roles_with(rendering.path_of(overview.REF)) - {role}
    if lifecycle.run.limited:
        with explained("blindspot_render_dir"):
            lifecycle = replace(lifecycle, feature=lifecycle.feature.keeping(folder.root / role))
    decision, applier, outcome = replace(lifecycle, claims_dashboard=lambda: not has_dashboard).foresee()
    if decision.skipped and not decision.is_unwanted:
        return {"changed": False, "summary": report.skipped(decision.skipped)}
    wanted = applier.wanted
    for item in wanted.objects:
        limits.require_fit(item)
    paths = {
        ref: Path(own_files[ref.name]).expanduser().resolve()
        for ref in applier.shared
        if ref.kind == CONFIG_MAP and ref.name in own_files
    }
    for path in filter(folder.has_written, paths.values()):
        raise InputError(f"blindspot_render_merge names {path}, which render wrote. Name a file of your own.")
    with explained("blindspot_render_merge"):
        merges = _merges(paths, applier)
    unmerged = [keys for ref, keys in applier.shared.items() if ref not in paths]
    occupied = _occupied(applier)
    objects = [*wanted.objects, *map(rendering.released_namespace, occupied)]
    files = rendering.files(objects, wanted.secrets, unmerged)
    notes = lifecycle.feature.render_notes(decision.state) if files else {}
    going = [ref for ref in sorted(wanted.left_over) if not (ref.kind == NAMESPACE and ref.name in occupied)]
    synced = [*objects, *([home.MANIFEST] if objects and applier.stack() == USER_WORKLOAD else ())]
    rights = argo_cd.rights(applier.cluster, role, synced, going)
    for_argo_cd = ArgoFiles(*map(rendering.stream, (rights, [argo_cd.application(folder.root, source)])))
    changes = folder.synchronize(role, {**files, **notes}, lifecycle.check_mode, for_argo_cd)
    with explained("blindspot_render_merge"):
        for path, text in () if lifecycle.check_mode else merges.items():
            own_file.write(path, text)
    lines = [f"{len(wanted.objects)} objects in {folder.root / role}, with {len(changes) or 'no'} changed files"]
    lines += [*decision.notes, *(f"changed our keys in {path}" for path in merges)]
    lines += _to_do(applier, outcome, paths, folder.root / role)
    if rights and f"write {rights_path(role)}" in changes:
        lines.append(f"for Argo CD, apply as an admin: {folder.root / rights_path(role)}")
    lines += [f"to prune: {ref}" for ref in going]
    kept = [namespaces.why_it_stays(name, content) for name, content in occupied.items()]
    replaced = [f"{ref} exists and is not ours. Applying the folder takes it over." for ref in wanted.foreign]
    return {
        "changed": bool(changes or merges),
        "changes": [*changes, *(f"edit {path}" for path in merges)],
        "secrets": [
            {"namespace": ref.namespace, "name": ref.name, "keys": keys} for ref, keys in wanted.secrets.items()
        ],
        "warnings": [*decision.warnings, *outcome.warnings, *replaced, *kept],
        "summary": {"lines": lines, "query": "", "skipped": ""},
    }


def _occupied(applier: ManifestCollector) -> Mapping[str, list[str]]:
    """What others have in each namespace that we no longer want."""
    going = {ref.name for ref in applier.wanted.left_over if ref.kind == NAMESPACE}
    return namespaces.foreign_content(applier.cluster, going, record.applyset_id(applier.role))


def _merges(paths: Mapping[Ref, Path], applier: ManifestCollector) -> dict[Path, str]:
    """The new text of each file that must change. One file may hold several ConfigMaps."""
    before = {path: own_file.read(path) for path in dict.fromkeys(paths.values())}
    after = dict(before)
    for ref, path in paths.items():
        keys = applier.shared[ref]
        in_cluster = dig(applier.reader.get(ref), "data", keys.key, default="")
        after[path] = own_file.merged(str(path), after[path], ref, keys.key, keys.change, in_cluster)
    return {path: text for path, text in after.items() if text != before[path]}


def _to_do(applier: ManifestCollector, outcome: Outcome, merged: Mapping[Ref, Path], place: Path) -> Iterator[str]:
    for keys in (keys for _ref, keys in sorted(applier.shared.items()) if keys.is_pending):
        if keys.ref in merged:
            yield f"to apply: {merged[keys.ref]}"
        elif keys.part:
            yield f"to add: our keys in {keys.ref}, from {place / rendering.shared_path(keys.ref)}"
        else:
            yield f"to take out before you apply: our keys in {keys.ref}"
    for ref, names in applier.wanted.secrets.items():
        yield f"to provide: {ref}, with the keys {', '.join(names)}"
    if work := [change for change in outcome.changes if change.subject not in applier.wanted.secrets]:
        yield f"left to blindspot.openshift.{applier.role} with blindspot_objects=external: {', '.join(work)}"
    yield from (f"render again later: {what}" for what in applier.postponed)
