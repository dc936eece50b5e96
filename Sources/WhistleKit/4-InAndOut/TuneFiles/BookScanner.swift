import FoundationEssentials

/// One scan of a book: finds what differs from the last, and has those files learnt.
struct BookScanner {
    private let scan: TuneScan
    private let service: any WhistleService
    private let machine: String = UserFolders.machineName

    /// What is on the disks now.
    private struct Survey: Sendable {
        /// The files under the paths that are being added; nil when there are none.
        let asked: [FoundFile]?
        let others: [FoundFile]
        let absentRoots: [String]

        var digest: Int { ScanPlan.digest(of: (asked ?? []) + others) }
    }

    init(_ scan: TuneScan, in service: any WhistleService) {
        self.scan = scan
        self.service = service
    }

    func run(_ progress: (TuneProgress) throws -> Void) async throws -> ScanReport {
        // Someone who may not change the book hears so before the long part.
        let before: GetCollection.Response = try await service.perform(GetCollection(book: scan.book, machine: machine))
        guard before.number != nil || !scan.paths.isEmpty else {
            throw Problem(
                .notFound, "No book '\(scan.book)' follows a folder on this machine.",
                advice: "Add one with \(command: "whistle tunes add FOLDER").")
        }
        let places: MusicPlaces = try places(after: before.places)
        let survey: Survey = try await survey(places)
        var report = ScanReport(book: scan.book)
        var last: UpdateCollection = step { $0.outcome = BookScan.Outcome(scannedAt: Date()) }
        if survey.asked == nil, !scan.again, survey.absentRoots.isEmpty, places == before.places,
            survey.digest == before.digest
        {
            last.digest = before.digest
            report.scan = scan.isDryRun ? nil : try await service.perform(last).scan
            return report
        }

        let pageSize: Int = try await service.perform(DescribeLibrary()).limits.pageSize
        let known: [CollectionFile] =
            if let number: Int = before.number {
                try await service.all(ListCollectionFiles(collection: number, limit: pageSize))
            } else { [] }
        let asked: [FoundFile]? = survey.asked ?? (scan.again || scan.encoding != nil ? survey.others : nil)
        let plan = ScanPlan(
            asked: asked, others: survey.others, known: known, unseen: scan.isUnattended ? survey.absentRoots : [])
        let sources: [TuneSource] = try await offload { try TuneSource.sources(of: plan.due, in: places, $0) }
        if survey.asked != nil, sources.allSatisfy(\.isOther), plan.gone.isEmpty, scan.excluding.isEmpty {
            throw Problem.noMusic
        }
        report.files = plan.gone.filter { $0.hasTunes == true }.map { ScanReport.File(path: $0.path, change: .gone) }
        let barren: Set<String> = Set(known.filter { scan.again && $0.hasTunes == false }.map(\.path))
        for source in sources where !source.isOther {
            let path: String = source.found.wholePath.description
            report.files +=
                (plan.changes[path] ?? (barren.contains(path) ? .new : nil)).map {
                    [ScanReport.File(path: path, change: $0)]
                } ?? []
        }
        if scan.isDryRun { return report }

        var started: UpdateCollection.Response = try await service.perform(step { $0.places = places })
        // A score that is read again may give other titles or notes, which then take the place of the old.
        let scores: [String] =
            known.isEmpty
            ? [] : sources.filter { !$0.isOther && $0.extraction == nil }.map(\.found.wholePath.description)
        let outdated: [String] = plan.gone.map(\.path) + plan.changes.filter { $0.value == .changed }.keys + scores
        for paths in outdated.distinct.split(intoRunsOf: 500, weighing: 500_000, by: \.utf8.count) {
            started = try await service.perform(step { $0.forgotten = paths })
        }
        var learner = TuneLearner(
            scan, in: service, collection: started.number, machine: machine,
            removed: scan.again ? [] : Set(before.removed),
            changed: Set(plan.changes.keys), atOnce: min(200, pageSize))
        try await learner.learn(sources, missing: started.scan.missing, progress)
        for paths in report.files.filter({ $0.change == .gone }).map(\.path).split(intoRunsOf: 200)
        where started.scan.missing > learner.updated {
            try await service.perform(step { $0.gone = paths })
        }
        report.removedBefore = learner.removedBefore
        last.outcome = BookScan.Outcome(scannedAt: Date(), learnt: learner.learnt, updated: learner.updated)
        last.files = try await reportAbsent(survey.absentRoots, among: places, progress)
        last.finishedFolders = try newRoots().map(\.description).filter { $0.hasSuffix("/") }
        last.digest = plan.isWhole && learner.isWhole && survey.absentRoots.isEmpty ? survey.digest : nil
        report.scan = try await service.perform(last).scan
        return report
    }

    private func step(_ fill: (inout UpdateCollection) -> Void) -> UpdateCollection {
        var step = UpdateCollection(book: scan.book, machine: machine)
        fill(&step)
        return step
    }

    /// The paths that are being added, as a book keeps them. A tunebook has done its work once it is read.
    private func newRoots() throws -> [LocalPath] {
        try scan.paths.filter { $0.fileExtension != TunebookFile.fileExtension }.map { path in
            try path.status()?.kind == .folder ? path.absolute() / "" : path.parent.absolute() / path.lastPart
        }
    }

    /// Leaving out a folder that is itself followed stops following it, and needs no pattern unless another holds it.
    private func places(after old: MusicPlaces) throws -> MusicPlaces {
        if let stray: String = scan.including.first(where: { !old.excluded.contains($0) }) {
            let known: String =
                old.excluded.isEmpty
                ? "It leaves out nothing." : "Choose \(Spelling.list(old.excluded.map { "'\($0)'" }))."
            throw Problem(.notFound, "The book '\(scan.book)' does not leave out '\(stray)'.", hint: known)
        }
        var places: MusicPlaces = old
        places.roots.removeAll { root in scan.excluding.contains { [$0, $0 + "/"].contains(root.description) } }
        let patterns: [String] = scan.excluding.filter { pattern in
            let wasFollowed: Bool = old.roots.contains { [pattern, pattern + "/"].contains($0.description) }
            return !wasFollowed || places.roots.contains { pattern.hasPrefix($0.description) }
        }
        places.excluded = (old.excluded + patterns).distinct.filter { !scan.including.contains($0) }
        places.roots += try newRoots()
        for root in try scan.paths.isEmpty ? places.roots : newRoots() where scan.encoding != nil {
            places.encodings[(root.description.hasSuffix("/") ? root : root.parent / "").description] =
                scan.encoding?.name
        }
        return places
    }

    private func survey(_ places: MusicPlaces) async throws -> Survey {
        let library: Library? = service as? Library
        let own: [LocalPath] = [
            library?.folder ?? Library.defaultFolder, library?.options.cache.folder ?? UserFolders.cache,
            UserFolders.state,
        ]
        let walk = MusicWalk(ownFolders: own, places: places)
        let isNew: Set<LocalPath> = Set(try newRoots())
        return try await offload { [paths = scan.paths] cancellation in
            let asked: [FoundFile]? = paths.isEmpty ? nil : try walk.files(under: paths, cancellation)
            // One that this user may not look at is as far out of reach as one on an unplugged disk.
            let old: [Bool: [LocalPath]] = Dictionary(grouping: places.roots.filter { !isNew.contains($0) }) {
                (try? $0.status()) != nil
            }
            return Survey(
                asked: asked, others: try walk.files(under: old[true] ?? [], cancellation),
                absentRoots: (old[false] ?? []).map(\.description))
        }
    }

    /// Stops following those whose music has all been found elsewhere. Returns the failures of the other folders.
    private func reportAbsent(_ roots: [String], among places: MusicPlaces, _ progress: (TuneProgress) throws -> Void)
        async throws -> [CollectionFile]
    {
        if roots.isEmpty { return [] }
        var pruning: UpdateCollection = step { $0.absentRoots = roots }
        pruning.places = places
        let kept: [String] = try await service.perform(pruning).scan.paths
        return try roots.filter { $0.hasSuffix("/") && kept.contains($0) }.map { root in
            let problem = Problem(
                .notFound, "The folder '\(root)' is not there, or cannot be seen. Its tunes still match.",
                hint: "Plug in its disk, or add it from where it is now. To stop following it, give it to --exclude.")
            if scan.paths.isEmpty { try progress(TuneProgress(problems: [problem])) }
            return CollectionFile(path: root, stamp: 0, problem: problem.description)
        }
    }
}
