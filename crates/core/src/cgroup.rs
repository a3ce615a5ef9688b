//! The memory that Linux's control groups leave to this process.
//!
//! A container has its limit at the root of the hierarchy that it sees. Slurm and systemd set theirs
//! further down, and every group above the process counts.

use std::fs::read_to_string;
use std::path::Path;

/// Where one version of the interface keeps its figures.
struct Version {
    mount: &'static str,
    limit_file: &'static str,
    /// The line of `memory.stat` for what is in use. The page cache gives way to us, and is left out.
    used_line: &'static str,
}

const FIRST: Version = Version {
    mount: "sys/fs/cgroup/memory",
    limit_file: "memory.limit_in_bytes",
    used_line: "total_rss ",
};
const SECOND: Version =
    Version { mount: "sys/fs/cgroup", limit_file: "memory.max", used_line: "anon " };

/// The bytes left under the tightest limit, if there is any, in the file system at `root`.
pub fn room(root: &Path) -> Option<u64> {
    let memberships = read_to_string(root.join("proc/self/cgroup")).ok()?;
    memberships.lines().filter_map(|line| room_of_membership(root, line)).min()
}

/// `line` is the hierarchy's number, its controllers and the group, with colons between them.
fn room_of_membership(root: &Path, line: &str) -> Option<u64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
    let version = match controllers {
        "" => SECOND,
        _ if controllers.split(',').any(|controller| controller == "memory") => FIRST,
        _ => return None,
    };
    let mount = root.join(version.mount);
    Path::new(group).ancestors().filter_map(|group| version.room_in(&mount.join(group))).min()
}

impl Version {
    fn room_in(&self, group: &Path) -> Option<u64> {
        let limit: u64 = read_to_string(group.join(self.limit_file)).ok()?.trim().parse().ok()?;
        let figures = read_to_string(group.join("memory.stat")).unwrap_or_default();
        let used = figures.lines().find_map(|line| line.strip_prefix(self.used_line)?.parse().ok());
        Some(limit.saturating_sub(used.unwrap_or(0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room_with(membership: &str, files: &[(&str, &str)]) -> Option<u64> {
        let root = tempfile::tempdir().unwrap();
        let in_mount = files.iter().map(|&(path, text)| (format!("sys/fs/cgroup/{path}"), text));
        for (path, text) in in_mount.chain([("proc/self/cgroup".into(), membership)]) {
            let path = root.path().join(path);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, text).unwrap();
        }
        room(root.path())
    }

    #[test]
    fn the_tightest_group_above_the_process_counts() {
        let files = [
            ("memory.max", "9000\n"),
            ("job/memory.max", "1000\n"),
            ("job/memory.stat", "anon 300\nfile 650\nanon_thp 0\n"),
            ("job/step/memory.max", "max\n"),
            ("other/memory.max", "5\n"),
        ];
        assert_eq!(room_with("0::/job/step\n", &files), Some(700));
        assert_eq!(room_with("0::/\n", &files), Some(9000));
        assert_eq!(room_with("0::/job/step\n", &files[3..]), None);
    }

    #[test]
    fn the_first_version_counts_too() {
        let files = [
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/job/memory.limit_in_bytes", "1000\n"),
            ("memory/job/memory.stat", "rss 1\ntotal_rss 400\ntotal_rss_huge 0\n"),
        ];
        assert_eq!(room_with("5:cpu:/other\n4:memory:/job/step\n0::/\n", &files), Some(600));
    }
}
