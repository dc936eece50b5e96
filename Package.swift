// swift-tools-version: 6.0
import PackageDescription

func systemLibrary(_ name: String, debianPackage: String? = nil) -> Target {
    .systemLibrary(name: name, path: "Sources/C/\(name)", providers: debianPackage.map { [.apt([$0])] })
}

func cTarget(_ name: String, linking libraries: [String] = []) -> Target {
    .target(name: name, path: "Sources/C/\(name)", linkerSettings: libraries.map { .linkedLibrary($0) })
}

let package = Package(
    name: "Whistle",
    products: [
        .executable(name: "whistle", targets: ["whistle"]),
        .library(name: "WhistleKit", targets: ["WhistleKit"]),
        .library(name: "WhistleClient", targets: ["WhistleClient"]),
    ],
    targets: [
        .executableTarget(
            name: "whistle", dependencies: ["WhistleServer", "WhistleClient", "WhistleCluster", "WhistleKit", "CLinux"]),
        .target(
            name: "WhistleServer", dependencies: ["WhistleKit", "WhistleHTTP", "CQRCode"],
            exclude: ["Web/Icons", "Web/Scripts", "Web/Styles"], plugins: ["EmbedFiles"]),
        .target(name: "WhistleClient", dependencies: ["WhistleKit", "WhistleHTTP"]),
        .target(name: "WhistleCluster", dependencies: ["WhistleStorage", "WhistleHTTP", "CPostgres"]),
        .target(name: "WhistleHTTP", dependencies: ["WhistleSystem", "CHTTPLibraries", "CLinux"]),
        .target(
            name: "WhistleKit",
            dependencies: ["WhistleAudio", "WhistleHTTP", "WhistleMelody", "WhistleStorage", "WhistleSystem"],
            plugins: ["EmbedFiles"]),
        .target(
            name: "WhistleMelody",
            dependencies: ["WhistleSystem", "CConvolution", "CMelodyScan", "CSpectrum"],
            plugins: ["EmbedFiles"]),
        .plugin(name: "EmbedFiles", capability: .buildTool(), path: "Sources/EmbedFiles", exclude: ["embed.sh"]),
        .target(name: "WhistleAudio", dependencies: ["WhistleSystem", "CLoudness", "CSndfile", "CSoxr", "CTags"]),
        .target(name: "WhistleStorage", dependencies: ["WhistleSystem", "CSQLite"]),
        .target(
            name: "WhistleSystem", dependencies: ["CArchive", "CCrypto", "CExpat", "CLinux", "CSodium", "CUTF8Proc"]),

        .executableTarget(name: "melody-benchmark", dependencies: ["WhistleMelody"], path: "scripts/benchmarks/Melody"),
        .executableTarget(name: "melody-workings", dependencies: ["WhistleMelody"], path: "scripts/training/Workings"),

        .target(
            name: "TestSupport", dependencies: ["WhistleClient", "WhistleCluster", "WhistleServer"],
            path: "Tests/TestSupport"),
        .target(name: "FuzzTargets", dependencies: ["WhistleServer"], path: "Tests/Fuzzing/Targets"),
        .testTarget(name: "FuzzTests", dependencies: ["FuzzTargets", "TestSupport"], path: "Tests/Fuzzing/Tests"),
        .testTarget(name: "CommandLineTests", dependencies: ["whistle", "TestSupport"]),
        .testTarget(name: "WhistleServerTests", dependencies: ["WhistleServer", "TestSupport"]),
        .testTarget(name: "WhistleClientTests", dependencies: ["WhistleClient", "TestSupport"]),
        .testTarget(name: "WhistleClusterTests", dependencies: ["WhistleCluster", "TestSupport"]),
        .testTarget(name: "WhistleHTTPTests", dependencies: ["WhistleHTTP", "TestSupport"]),
        .testTarget(name: "WhistleKitTests", dependencies: ["WhistleKit", "TestSupport"]),
        .testTarget(name: "WhistleAudioTests", dependencies: ["WhistleAudio", "TestSupport"]),
        .testTarget(name: "WhistleMelodyTests", dependencies: ["WhistleMelody", "TestSupport"]),
        .testTarget(name: "WhistleStorageTests", dependencies: ["WhistleStorage", "TestSupport"]),
        .testTarget(name: "WhistleSystemTests", dependencies: ["WhistleSystem", "TestSupport"]),

        cTarget("CArchive"),
        cTarget("CConvolution"),
        cTarget("CHTTPLibraries"),
        cTarget("CMelodyScan"),
        cTarget("CPostgres"),
        cTarget("CSpectrum"),
        cTarget("CTags", linking: ["tag"]),
        systemLibrary("CCrypto", debianPackage: "libssl-dev"),
        systemLibrary("CExpat", debianPackage: "libexpat1-dev"),
        systemLibrary("CLinux"),
        systemLibrary("CLoudness", debianPackage: "libebur128-dev"),
        systemLibrary("CQRCode", debianPackage: "libqrencode-dev"),
        systemLibrary("CSodium", debianPackage: "libsodium-dev"),
        systemLibrary("CSndfile", debianPackage: "libsndfile1-dev"),
        systemLibrary("CSoxr", debianPackage: "libsoxr-dev"),
        systemLibrary("CSQLite", debianPackage: "libsqlite3-dev"),
        systemLibrary("CUTF8Proc", debianPackage: "libutf8proc-dev"),
    ],
    swiftLanguageModes: [.v6],
    cxxLanguageStandard: .cxx17
)

// Unoptimised, the signal processing takes most of the tests' time. Only scripts/test asks for this, since a package with
// such flags cannot be a dependency.
if Context.environment["WHISTLE_QUICK_TESTS"] != nil {
    for target in package.targets
    where ["WhistleMelody", "WhistleAudio", "WhistleSystem", "TestSupport"].contains(target.name) {
        target.swiftSettings = [.unsafeFlags(["-O", "-assert-config", "Debug"], .when(configuration: .debug))]
    }
    for target in package.targets where ["CConvolution", "CMelodyScan", "CSpectrum"].contains(target.name) {
        target.cSettings = [.unsafeFlags(["-O2"])]
    }
}

// The other suites need a later Swift Testing than Debian 13 has.
#if compiler(<6.3)
    let portable: [String] = ["Audio", "Melody", "Storage", "System"].map { "Whistle\($0)Tests" }
    package.targets.removeAll { $0.isTest && !portable.contains($0.name) }
#endif

// It has no `main` without libFuzzer, which scripts/checks/fuzz links in.
if Context.environment["WHISTLE_FUZZ"] != nil {
    package.targets.append(
        .executableTarget(
            name: "fuzz", dependencies: ["FuzzTargets"], path: "Tests/Fuzzing/Driver",
            swiftSettings: [.unsafeFlags(["-parse-as-library"])]))
}
