import Glibc
import TestSupport
import Testing

@testable import WhistleMelody

@Suite(.bounded)
struct SpectrumTests {
    @Test func everyLaneAgreesWithThePlainFourierSum() {
        let sound = stride(from: 0.0, to: 3200, by: 1).map { (time: Double) -> Float in
            let sweep: Double = sin(time * time / 2500)
            return Float(sweep + 0.2)
        }
        var rest = sound
        let first = SpectrumAnalyser.takeSpectra(from: &rest, isLast: false)
        let spectra = first + SpectrumAnalyser.takeSpectra(from: &rest, isLast: true)
        #expect((first.count, spectra.count) == (8, 11))
        for (frame, spectrum) in spectra.enumerated() {
            let windowed = zip(sound[(frame * SpectrumAnalyser.hop)...], SpectrumAnalyser.window).map {
                Double($0 * $1)
            }
            let errors = spectrum.indices.map { bin in
                var real = 0.0
                var imaginary = 0.0
                for (time, sample) in windowed.enumerated() {
                    let angle = 2 * Double.pi * Double(bin * time) / 1024
                    real += sample * cos(angle)
                    imaginary += sample * sin(angle)
                }
                return abs(hypot(real, imaginary) - Double(spectrum[bin]).squareRoot())
            }
            #expect(errors.allSatisfy { $0 < 1e-6 })
        }
    }
}
