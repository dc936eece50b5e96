import FoundationEssentials
import WhistleSystem

/// A note beside a segment, that it was found whole and to hold every row of its keys.
///
/// Finding that out means reading all of it. The note holds for as long as neither the file nor the count and the sum of
/// those rows' stamps has changed, and for no more than a day, since a disk can rot without a sign.
struct SegmentProof {
    static let fileExtension: String = "proof"

    private let path: LocalPath
    private let claim: [UInt8]

    init(of segment: Segment<some IndexFormat>, in folder: LocalPath, rows: IndexTally) {
        let day: Int = Int(Date().timeIntervalSince1970) / 86400
        path = folder / "\(segment.name).\(SegmentProof.fileExtension)"
        claim = Array("\(segment.fileVersion) \(day)\n\(rows.count) \(rows.sumOfStamps)\n".utf8)
    }

    /// Takes the note's word, or else asks, and notes a yes.
    func holds(isWhole: () -> Bool, hasEveryRow: () throws -> Bool) throws -> Bool {
        let noted: [UInt8] = try File.ifPresent(path)?.bytes(at: 0, count: 1000) ?? []
        if noted == claim { return true }
        let isSameFile: Bool = noted.split(separator: 0x0A).first == claim.split(separator: 0x0A).first
        guard try hasEveryRow(), isSameFile || isWhole() else { return false }
        // In a cache that cannot be written, the next search only has to ask again.
        try? OutputFile(path, overwriting: true).write(mode: 0o600) { try $0.write(claim) }
        return true
    }
}
