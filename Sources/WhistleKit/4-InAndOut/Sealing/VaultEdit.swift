extension Vault {
    /// Edits sealed and other whistles together, all or none, and returns them open.
    public func edit(_ request: EditWhistles) async throws -> [Whistle] {
        var attempts: Int = 0
        while true {
            do { return try await attempt(request) } catch var problem as Problem where problem.code == .conflict {
                attempts += 1
                // An envelope is replaced whole, so an edit that came in between is merged by starting again.
                if request.ifRevision == nil, attempts < 5 { continue }
                if let conflict: Conflict = problem.conflict {
                    problem.attachment = try await open(conflict, request.changes)
                }
                throw problem
            }
        }
    }

    private func attempt(_ request: EditWhistles) async throws -> [Whistle] {
        let sealed: [Whistle] = try await service.sealedWhistles(among: request.ids)
        if sealed.isEmpty { return try await service.perform(request) }
        let limits: Limits = try await service.perform(DescribeLibrary()).limits
        let sealedIDs: Set<Whistle.ID> = Set(sealed.map(\.id))
        let others: [Whistle.ID] = request.ids.filter { !sealedIDs.contains($0) }
        var edits: [EditWhistles] =
            others.isEmpty ? [] : [EditWhistles(others, changes: request.changes, ifRevision: request.ifRevision)]
        for whistle in sealed {
            guard let (old, key) = try await unseal(whistle) else { continue }
            var changes: WhistleChanges = request.changes.outsideSeal
            let new: Envelope.Contents = try old.applying(request.changes, limits: limits)
            if new != old { changes.envelope = try Envelope.text(sealing: new, with: key) }
            edits.append(
                EditWhistles([whistle.id], changes: changes, ifRevision: request.ifRevision ?? whistle.revision))
        }
        var edited: [Whistle.ID: Whistle] = [:]
        for whistle in try await service.performTogether(edits).joined() {
            edited[whistle.id] = try await open(whistle)
        }
        return request.ids.compactMap { edited.removeValue(forKey: $0) }
    }

    private func open(_ conflict: Conflict, _ changes: WhistleChanges) async throws -> Conflict {
        let base: Whistle = conflict.ancestor ?? conflict.current
        guard let contents: Envelope.Contents = try await unseal(base)?.contents else { return conflict }
        return try await Conflict(
            attempted: conflict.attempted.showing(contents.applying(changes, limits: Limits())),
            current: open(conflict.current),
            ancestor: conflict.ancestor?.showing(contents))
    }
}

extension WhistleService {
    /// So that an edit's words are never sent to a library that must not see them.
    package func sealedWhistles(among ids: [Whistle.ID]) async throws -> [Whistle] {
        if ids.count == 1 { return try await [perform(GetWhistle(ids[0]))].filter(\.sealed) }
        var request = ListWhistles()
        request.sealed = true
        let wanted: Set<Whistle.ID> = Set(ids)
        return try await all(request).filter { wanted.contains($0.id) }
    }
}
