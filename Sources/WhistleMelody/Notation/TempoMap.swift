/// Converts a count of beats to seconds through every change of tempo.
struct TempoMap {
    typealias Change = (beat: Double, secondsPerBeat: Double)

    private var marks: [(beat: Double, seconds: Double, secondsPerBeat: Double)]

    init(secondsPerBeat: Double, changes: [Change]) {
        marks = [(0, 0, secondsPerBeat)]
        for change in changes.sorted(by: { $0.beat < $1.beat }) {
            marks.append((change.beat, seconds(at: change.beat), change.secondsPerBeat))
        }
    }

    var lastSecondsPerBeat: Double { marks[marks.count - 1].secondsPerBeat }

    func seconds(at beat: Double) -> Double {
        var low: Int = 0
        var high: Int = marks.count
        while high - low > 1 {
            let middle: Int = (low + high) / 2
            if marks[middle].beat <= beat { low = middle } else { high = middle }
        }
        return marks[low].seconds + (beat - marks[low].beat) * marks[low].secondsPerBeat
    }
}
