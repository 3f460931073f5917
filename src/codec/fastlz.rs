//! fastlz
