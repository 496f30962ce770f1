"""The experiments of section 5 of Zhu and Xing, ICML 2010."""
