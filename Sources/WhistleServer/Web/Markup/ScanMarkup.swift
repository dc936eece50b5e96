import WhistleHTTP
import WhistleKit

/// A book's folders and its last scan, for an administrator.
enum ScanMarkup {
    static func panel(_ scan: BookScan) -> HTML {
        let time: HTML = scan.lastScan.map { "scanned \(HTML.time($0.scannedAt))" } ?? "not yet scanned to its end"
        let problems: String = scan.problemCount > 0 ? ", \(counted(scan.problemCount, "problem"))" : ""
        let summary: HTML = "<span>\(words: scan.book): \(time)\(problems)</span>"
        return .folded(summary, style: "panel find", [places(of: scan), outcome(of: scan), failures(of: scan)])
    }

    private static func places(of scan: BookScan) -> HTML {
        let more: String = scan.paths.count > 10 ? " and \(scan.paths.count - 10) more" : ""
        let paths: String = scan.paths.prefix(10).joined(separator: ", ").nonEmpty ?? "nothing"
        let excluded: String = scan.excluded.isEmpty ? "" : " It leaves out \(scan.excluded.joined(separator: ", "))."
        let elsewhere: HTML? = scan.machine.map {
            .hint("These are on \(words: $0). Run <code>whistle tunes scan</code> there to bring them up to date.")
        }
        return [.paragraph("It follows \(words: paths + more).\(words: excluded)"), elsewhere]
    }

    private static func outcome(of scan: BookScan) -> HTML {
        let address: String = "/tunes" + Parameters([("book", scan.book), ("missing", "yes")]).queryText
        let lost: HTML = .link(
            "\(counted(scan.missing, "tune has lost its file", "tunes have lost their files"))", to: address)
        return [
            scan.lastScan.map {
                .paragraph("The last scan learnt \(counted($0.learnt, "tune")) and updated \($0.updated).")
            },
            scan.missing > 0 ? .paragraph("\(lost). Missing tunes still match.") : nil,
        ]
    }

    private static func failures(of scan: BookScan) -> HTML {
        let unlisted: Int = scan.problemCount - scan.problems.count
        let lines: [String] = scan.problems + (unlisted > 0 ? ["There are \(unlisted) more."] : [])
        return .list(lines.map { "\(words: $0)" }, style: "meta")
    }
}
