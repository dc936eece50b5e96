/// How far an import has come.
struct ImportTally {
    private(set) var summary: ImportSummary = ImportSummary()
    /// The effort up to the end of each file: its bytes, plus what every file costs however small it is.
    private var efforts: [Double] = [0]
    private var done: Int = 0

    init(_ files: [FoundFile]) {
        for file in files { efforts.append(efforts[efforts.count - 1] + Double(file.size) + 200_000) }
    }

    /// Takes the outcomes of the next files, in order.
    mutating func count(_ results: [ImportedFile]) -> ImportProgress {
        for result in results { summary.count(result) }
        done += results.count
        return ImportProgress(
            files: results, filesDone: done, filesInAll: efforts.count - 1,
            fraction: efforts[done] / max(1, efforts[efforts.count - 1]))
    }
}
