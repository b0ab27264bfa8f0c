# Rscript voom.R COUNTS SHEET OUTPUT NUMERATOR-DENOMINATOR...
# Runs limma-voom with the design cell type + batch, and prints the CPU seconds of the model fit and tests.
suppressMessages({library(limma); library(edgeR)})
arguments <- commandArgs(trailingOnly = TRUE)
sheet <- read.delim(arguments[2])
counts <- read.delim(arguments[1], check.names = FALSE, comment.char = "")[, sheet$sample]
start_time <- proc.time()
design <- if (length(unique(sheet$batch)) > 1) model.matrix(~ 0 + cell_type + batch, sheet) else model.matrix(~ 0 + cell_type, sheet)
colnames(design) <- make.names(sub("^cell_type", "", colnames(design)))
fit <- lmFit(voom(calcNormFactors(DGEList(counts)), design), design)
fit <- eBayes(contrasts.fit(fit, makeContrasts(contrasts = arguments[-(1:3)], levels = design)))
q <- apply(fit$p.value, 2, p.adjust, "BH")
cat(sum((proc.time() - start_time)[1:2]))
write.table(cbind(fit$coefficients, q), arguments[3], row.names = FALSE, col.names = FALSE)
