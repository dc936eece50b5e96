import WhistleHTTP
import WhistleKit

/// A book's folders and its last scan, for an administrator.
enum ScanMarkup {
    static func panel(_ scan: BookScan) -> HTML {
        let time: HTML = scan.lastScan.map { "scanned \(Fragment.time($0.scannedAt))" } ?? "not yet scanned to its end"
        let problems: String = scan.problemCount > 0 ? ", \(counted(scan.problemCount, "problem"))" : ""
        return """
            <details class="panel find"><summary><span>\(words: scan.book): \(time)\(problems)</span></summary>
            \(places(of: scan))\(outcome(of: scan))\(failures(of: scan))</details>
            """
    }

    private static func places(of scan: BookScan) -> HTML {
        let more: String = scan.paths.count > 10 ? " and \(scan.paths.count - 10) more" : ""
        let paths: String = scan.paths.prefix(10).joined(separator: ", ").nonEmpty ?? "nothing"
        let excluded: String = scan.excluded.isEmpty ? "" : " It leaves out \(scan.excluded.joined(separator: ", "))."
        let elsewhere: HTML? = scan.machine.map {
            "<p class=\"hint\">These are on \(words: $0). Run <code>whistle tunes scan</code> there to bring them up to date.</p>"
        }
        return "<p>It follows \(words: paths + more).\(words: excluded)</p>\(elsewhere ?? "")"
    }

    private static func outcome(of scan: BookScan) -> HTML {
        let address: String = "/tunes" + Parameters([("book", scan.book), ("missing", "yes")]).queryText
        let lost: String = counted(scan.missing, "tune has lost its file", "tunes have lost their files")
        let missing: HTML = "<p><a href=\"\(address)\">\(lost)</a>. Missing tunes still match.</p>"
        let counts: HTML? = scan.lastScan.map {
            "<p>The last scan learnt \(counted($0.learnt, "tune")) and updated \($0.updated).</p>"
        }
        return "\(counts ?? "")\(if: scan.missing > 0, missing)"
    }

    private static func failures(of scan: BookScan) -> HTML {
        let unlisted: Int = scan.problemCount - scan.problems.count
        let lines: [String] = scan.problems + (unlisted > 0 ? ["There are \(unlisted) more."] : [])
        let items: [HTML] = lines.map { "<li class=\"meta\">\(words: $0)</li>" }
        return items.isEmpty ? "" : "<ul>\(items)</ul>"
    }
}
