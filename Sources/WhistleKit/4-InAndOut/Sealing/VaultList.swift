import FoundationEssentials

extension Vault {
    /// A page of whistles, open. A library cannot search or sort what is sealed, so that is done here and merged in.
    /// One that will not open is listed as it is, if `onFailure` does not throw.
    public func list(_ request: ListWhistles, onFailure: (Problem) throws -> Void = { throw $0 }) async throws -> Page<
        Whistle
    > {
        func opened(_ whistles: [Whistle]) async throws -> [Whistle] {
            var whistles: [Whistle] = whistles
            for index in whistles.indices {
                do { whistles[index] = try await open(whistles[index]) } catch let problem as Problem {
                    try onFailure(problem)
                }
            }
            return whistles
        }
        guard request.looksInside, request.sealed != false else {
            let page: Page<Whistle> = try await service.perform(request)
            return Page(items: try await opened(page.items), next: page.next)
        }
        var outside: ListWhistles = request
        outside.search = nil
        outside.fields = nil
        outside.since = nil
        outside.until = nil
        outside.fieldChoices = nil
        outside.sort = nil
        outside.after = nil
        outside.limit = nil
        var rest: ListWhistles = request
        if try await mustKeepWords(of: request) { rest.sealed = true } else { outside.sealed = true }
        let found: [Whistle] = try await opened(service.all(outside)).filter(request.admits)
        return try await merge(found.sorted(by: request.precedes), into: rest)
    }

    /// Words that may be a sealed whistle's must not reach another machine, so then every whistle is searched here.
    private func mustKeepWords(of request: ListWhistles) async throws -> Bool {
        guard request.hasWords, (service as? Library)?.options.stores.areInFolder != true else { return false }
        var anySealed = ListWhistles(limit: 1)
        anySealed.sealed = true
        return try await !service.perform(anySealed).items.isEmpty
    }

    /// The cursor is how many sealed whistles have been given, a tilde, and the library's own cursor or "end".
    private func merge(_ sealed: [Whistle], into request: ListWhistles) async throws -> Page<Whistle> {
        let place: (before: String, after: String)? = (request.after ?? "0~").splitOnce(at: "~")
        guard let place, let given: Int = Int(place.before), given >= 0 else {
            throw Problem(
                .invalidInput, "'\(request.after ?? "")' is not a place in this list.",
                hint: "Pass the cursor that the page before gave.")
        }
        var plain: ListWhistles = request
        plain.sealed = false
        plain.after = place.after.nonEmpty
        plain.limit = request.limit ?? 50
        // Asked only for sealed ones, it keeps the search's words to itself.
        let page: Page<Whistle> =
            request.sealed == true || place.after == "end"
            ? Page(items: [], next: nil) : try await service.perform(plain)
        var mine: ArraySlice<Whistle> = sealed.dropFirst(given)
        var theirs: ArraySlice<Whistle> = page.items[...]
        var items: [Whistle] = []
        while items.count < max(1, request.limit ?? 50), !theirs.isEmpty || (page.next == nil && !mine.isEmpty) {
            let takesSealed: Bool =
                mine.first.map { own in theirs.first.map { request.precedes(own, $0) } ?? true } ?? false
            items.append(takesSealed ? mine.removeFirst() : theirs.removeFirst())
        }
        plain.limit = page.items.count - theirs.count
        var cursor: String? = page.next
        if !theirs.isEmpty { cursor = plain.limit == 0 ? place.after : try await service.perform(plain).next }
        return Page(
            items: items, next: cursor == nil && mine.isEmpty ? nil : "\(sealed.count - mine.count)~\(cursor ?? "end")")
    }
}

/// The library's own filters and orders, for what it cannot see.
extension ListWhistles {
    package var hasWords: Bool { search != nil || !wantedFields.isEmpty }

    fileprivate var looksInside: Bool {
        hasWords || since != nil || until != nil
            || [.date, .length, .title].contains(sort)
    }

    fileprivate func admits(_ whistle: Whistle) -> Bool {
        let date: Date = whistle.recordedAt ?? whistle.createdAt
        guard date >= since ?? date, date <= until ?? date else { return false }
        let hasFields: Bool = wantedFields.allSatisfy { name, values in
            whistle.fields.contains { field in
                field.key.folded == name.trimmed.folded
                    && values.contains {
                        ([""] + SearchIndex.values(inField: field.value.folded)).contains($0.trimmed.folded)
                    }
            }
        }
        guard let search: String = search?.trimmed.nonEmpty, hasFields else { return hasFields }
        let texts: [String?] =
            [
                whistle.title, whistle.comment, whistle.answer?.title, whistle.answer?.artist,
                whistle.origin?.path ?? whistle.origin?.fileName,
            ] + whistle.fields.flatMap { [$0, $1] }
            + (whistle.origin?.tags.map(\.value) ?? [])
        let words: [String] = texts.compactMap { $0 }.flatMap(SearchWords.toIndex)
        let wanted: [String] = SearchWords.toFind(search)
        return !wanted.isEmpty && wanted.allSatisfy { start in words.contains { $0.utf8.starts(with: start.utf8) } }
    }

    fileprivate func precedes(_ left: Whistle, _ right: Whistle) -> Bool {
        func key(_ whistle: Whistle) -> (Int, Int) {
            let first: Int =
                switch sort {
                case .date?: (whistle.recordedAt ?? whistle.createdAt).milliseconds
                case .length?: Int((whistle.audio?.seconds ?? 0) * 1000)
                case .suggestions?: whistle.suggestionCount
                default: 0
                }
            return (first, whistle.createdAt.milliseconds)
        }
        let (first, second): (Whistle, Whistle) = (sort == .title) != (reversed == true) ? (left, right) : (right, left)
        guard sort == .title else { return key(first) < key(second) }
        let titles: [String] = [first, second].map { WhistleOrder.titleKey($0.title ?? $0.origin?.fileName) }
        return titles[0] == titles[1]
            ? key(first) < key(second) : titles[0].utf8.lexicographicallyPrecedes(titles[1].utf8)
    }
}
