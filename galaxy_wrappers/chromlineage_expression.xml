<tool id="chromlineage_expression" name="chromlineage expression" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>links loci to target genes, and motifs to expressed transcription factors</description>
    <macros>
        <import>macros.xml</import>
        <import>declared/expression.xml</import>
    </macros>
    <expand macro="requirements" image="chromlineage-expression"/>
    <expand macro="stage_samples"/>
    <expand macro="version_command"/>
    <command detect_errors="exit_code"><![CDATA[
@START@
@STAGE_COLUMNS@
@LINK_INPUTS@
@COMMAND@
    #if $replicates
        --samples samples.tsv
    #end if
    -o out &&
@ZIP_RESULTS@
    ]]></command>
    <inputs>
        <expand macro="--calls"/>
        <expand macro="--groups"/>
        <expand macro="--expression"/>
        <expand macro="replicates"/>
        <expand macro="--genes"/>
        <expand macro="--tree"/>
        <expand macro="--motif-tests"/>
        <section name="advanced" title="Advanced options" expanded="false">
            <expand macro="other_options"/>
        </section>
    </inputs>
    <outputs>
        <expand macro="archive"/>
        <expand macro="agreement.tsv">
            <filter>tree</filter>
        </expand>
        <expand macro="factors.tsv">
            <filter>motif_tests</filter>
        </expand>
        <expand macro="group_tests.tsv"/>
        <expand macro="targets.tsv"/>
    </outputs>
    <tests>
        <!-- The planted programmes have targets, and the loci that are open everywhere have none. -->
        <test expect_num_outputs="3">
            <param name="calls" value="calls.tsv" ftype="tabular"/>
            <param name="groups" value="groups.tsv" ftype="tabular"/>
            <param name="expression" value="expression.tsv" ftype="tabular"/>
            <param name="replicates" value="count_samples.tsv" ftype="tabular"/>
            <param name="genes" value="genes.gtf" ftype="gtf"/>
            <output name="targets">
                <assert_contents>
                    <has_line_matching expression="myeloid\tGene\d+\t.*" min="8"/>
                    <has_line_matching expression="ubiquitous\t.*" negate="true"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

Joins RNA-seq to groups of loci. It lists the genes that each group probably controls, and says which member of a
family of transcription factors is expressed where the family's motif is enriched.

**What to give it**

The calls (best those of *chromlineage levels*), any groups of their loci, the genes, and a table with a row for each
gene and a column for each cell type or sample. It may hold counts, TPM or their logs, and may lack some cell types.

For the changes of *chromlineage branches*, give the tree too. To rank factors, give **Enriched motifs** from
*chromlineage enrichment* on the same groups.

**How to read the result**

**Target genes** start within 50 kb of the group's loci, and are at least twice as high where it is open. The best come
first, and ``q`` is the share of the list down to that gene which shuffled expression would give as well. A group has
none unless **Test of each group** shows more such genes than chance.

In **Candidate transcription factors**, take the first rows of each group, where ``expressed`` and ``follows`` are true.

**Agreement on each branch** compares the gains and losses near each gene with its change in expression.

@ARCHIVE_HELP@
    ]]></help>
    <expand macro="citations"/>
</tool>
